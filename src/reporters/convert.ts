import { plain } from '../core/base/escape.js';
import { byteSize, count } from '../core/base/text.js';
import type { ConvertResult } from '../core/commands/convert/result.js';
import { exportFormatOf } from '../core/export/result.js';
import { errorLines, noteLines } from './terminal.js';

/** With `statusOnly`, nothing was to be converted, so nothing is said to be skipped. */
export function conversionLines(result: ConvertResult, statusOnly?: boolean): string[] {
  const paths = `${plain(result.source)} -> ${plain(result.output)}`;
  if (result.status === 'failed') return [plain(result.source), ...errorLines(result.error)];
  if (result.status !== 'converted')
    return [
      `${result.status.padEnd(13)}  ${paths}${result.status === 'stale' ? ` (${plain(result.reason)})` : statusOnly ? '' : ' (unchanged, skipped)'}`,
    ];
  const { receipt, counts } = result;
  const keys = `${counts.keysAfter.toLocaleString('en-US')} of ${count(counts.keysBefore, 'key')} kept`;
  const error = `${receipt.errorMillimetres.toFixed(3)} mm`;
  const measured = exportFormatOf(result.output)
    ? `read back within ${error}`
    : `${keys}, worst error ${error}, no validator errors`;
  return [
    paths,
    `  ${byteSize(receipt.output.bytes)}, ${count(counts.clips, 'clip')}, ${measured}`,
    ...noteLines(receipt.warnings),
  ];
}
