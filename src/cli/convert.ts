import type { Command } from 'commander';
import type { ConvertOptions, ConvertResult } from '../tools/convert.js';
import { numberFromZero, positiveNumber, withJobsFlag, withReadFlags } from './flags.js';
import { showProgress } from './progress.js';

async function describe(result: ConvertResult, statusOnly?: boolean): Promise<string[]> {
  const [{ byteSize, count }, { errorLines, noteLines, plain }] = await Promise.all([
    import('../base/text.js'),
    import('../report/terminal.js'),
  ]);
  const paths = `${plain(result.source)} -> ${plain(result.output)}`;
  if (result.status === 'failed') return [plain(result.source), ...errorLines(result.error)];
  if (result.status !== 'converted')
    return [
      `${result.status.padEnd(13)}  ${paths}${result.status === 'stale' ? ` (${plain(result.reason)})` : statusOnly ? '' : ' (unchanged, skipped)'}`,
    ];
  const { receipt, counts } = result;
  const keys = `${counts.keysAfter.toLocaleString('en-US')} of ${count(counts.keysBefore, 'key')} kept`;
  return [
    paths,
    `  ${byteSize(receipt.output.bytes)}, ${count(counts.clips, 'clip')}, ${keys}, worst error ${receipt.errorMillimetres.toFixed(3)} mm, no validator errors`,
    ...noteLines(receipt.warnings),
  ];
}

export function addConvert(program: Command): void {
  const command = program
    .command('convert')
    .description('convert FBX, BVH, VRM or glTF to GLB, and measure the error')
    .argument('<inputs...>', 'files, folders or quoted globs')
    .option('-o, --out <path>', 'a .glb path for one input, else a folder (default: beside each input)')
    .option('--tolerance <mm>', 'world-space error allowed for dropping redundant keys (default: 0.1)', numberFromZero)
    .option('--reduce <mm>', 'spend this error budget on a stronger reduction; hands and feet get half', positiveNumber)
    .option('--meshopt', 'compress, losslessly, with EXT_meshopt_compression')
    .option('--status', 'only say whether each input is not converted, current or stale')
    .option('--force', 'convert even the inputs that are current');
  withJobsFlag(withReadFlags(command)).action(async (inputs: string[], flags: ConvertOptions) => {
    const { convert } = await import('../tools/convert.js');
    const results = await convert(inputs, { ...flags, onProgress: showProgress });
    for (const result of results) console.log((await describe(result, flags.status)).join('\n'));
    process.exitCode = results.some(({ status }) => status === 'failed') ? 1 : 0;
  });
}
