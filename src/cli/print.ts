import { printable } from '../core/base/escape.js';
import type { Notice } from '../core/judge/report.js';

/** Prints a command's result, with its notices on stderr, and sets the exit code. */
export function print(text: string, passed = true, notices: Notice[] = []): void {
  for (const { message } of notices) console.error(`warning: ${printable(message)}`);
  console.log(text);
  process.exitCode = passed ? 0 : 1;
}
