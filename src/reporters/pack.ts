import { plain } from '../core/base/escape.js';
import { byteSize, count, listed } from '../core/base/text.js';
import type { PackResult } from '../core/commands/pack/result.js';
import { exportLines, remarkLines } from './remarks.js';
import { paint } from './terminal.js';

export function packText({ sources, errors, output, bytes, exported }: PackResult): string {
  const lines = sources.flatMap(({ path, clips, notes, warnings }) => [
    `${paint.underline(plain(path))}  ${plain(listed(clips, 8))}`,
    ...remarkLines({ notes, warnings }),
  ]);
  const total = sources.flatMap(({ clips }) => clips).length;
  return [
    ...lines,
    ...errors.map((error) => `${paint.red('error')}  ${plain(error)}`),
    ...exportLines(exported),
    `Wrote ${count(total, 'clip')} to ${plain(output)} (${byteSize(bytes)}).`,
  ].join('\n');
}
