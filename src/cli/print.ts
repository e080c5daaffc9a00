import { plain } from '../core/base/escape.js';
import type { Notice } from '../core/gate/report.js';

/** Prints a command's result, with its notices on stderr, and sets the exit code. */
export function print(text: string, passed = true, notices: Notice[] = []): void {
  for (const { message } of notices) console.error(`warning: ${plain(message)}`);
  console.log(text);
  process.exitCode = passed ? 0 : 1;
}

/** JSON for stdout. CI logs run "##[" as a command wherever it stands, so the same text is written with an escape. */
export function jsonText(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(/#(?=#(vso)?\[)/g, '\\u0023');
}

/** Sends all that is printed from now on to stderr, a plugin's logging too. Returns the one way left to stdout. */
export function reserveStdout(): (result: unknown, passed: boolean) => void {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  return (result, passed) => {
    write(`${jsonText(result)}\n`);
    process.exitCode = passed ? 0 : 1;
  };
}
