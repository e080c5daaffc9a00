import { plain } from '../core/base/escape.js';
import { byteSize, count, listed } from '../core/base/text.js';
import type { PackResult } from '../core/operations/results.js';
import { paint } from './terminal.js';

export function packText({ sources, errors, output, bytes }: PackResult): string {
  const lines = sources.flatMap(({ path, clips, notes, warnings }) => [
    `${paint.underline(plain(path))}  ${plain(listed(clips, 8))}`,
    ...notes.map((note) => `  note     ${plain(note)}`),
    ...warnings.map((warning) => `  ${paint.yellow('warning')}  ${plain(warning)}`),
  ]);
  const total = sources.flatMap(({ clips }) => clips).length;
  return [
    ...lines,
    ...errors.map((error) => `${paint.red('error')}  ${plain(error)}`),
    `Wrote ${count(total, 'clip')} to ${plain(output)} (${byteSize(bytes)}).`,
  ].join('\n');
}
