import { dirname, join, parse } from 'node:path';
import { amount, count, length, rounded } from '../base/text.js';
import { loadConfig } from '../gate/config.js';
import type { ConfigOptions, PoolOptions } from '../gate/options.js';
import { runAlone } from '../gate/pool.js';
import type { Finding } from '../report/schema.js';
import { fileLines, paint, plain, verdictWord } from '../report/terminal.js';
import { oneFile, vetModelOutput, writeModel } from './common.js';
import type { RepairOutcome } from './fix-clip.js';
import type { FixJob } from './fix-file.js';

export interface FixOptions extends ConfigOptions, PoolOptions, Pick<FixJob, 'only' | 'lockFeet' | 'inPlace'> {
  out?: string;
  dryRun?: boolean;
}

const measured = (finding?: Finding): string =>
  !finding
    ? 'none'
    : finding.value === undefined
      ? (finding.code ?? 'found')
      : amount({ value: finding.value, unit: finding.unit });

function outcomeLines({ repair, before, after, speeds, moved, droppedFor, sideEffects }: RepairOutcome): string[] {
  if (droppedFor)
    return [
      `    ${paint.yellow('dropped')}   ${repair}: it made ${droppedFor.rule} worse: ${plain(droppedFor.message)}`,
    ];
  const changes = [
    ...(before ? [`${before.rule} ${measured(before)} -> ${measured(after)}`] : []),
    ...(speeds
      ? [
          speeds.of === 'travel'
            ? `travel removed; its speed was ${rounded(speeds.before)} m/s`
            : `planted feet slide at ${rounded(speeds.before)} -> ${rounded(speeds.after)} m/s`,
        ]
      : []),
    `joints moved at most ${moved < 5e-6 ? '0 mm' : length(moved)}`,
  ];
  return [
    `    ${paint.green('repaired')}  ${repair}: ${changes.join('; ')}`,
    ...sideEffects.map(({ rule, message }) => `              in exchange, ${rule} warns: ${plain(message)}`),
  ];
}

export async function fix(input: string, options: FixOptions): Promise<{ text: string; passed: boolean }> {
  const config = await loadConfig(options);
  const path = await oneFile(input);
  const out = options.out ?? join(dirname(path), `${parse(path).name}.fixed.glb`);
  await vetModelOutput(out, [path, options.mesh ?? path]);
  const { only, lockFeet, inPlace } = options;
  const { glb, clips, report, resources } = await runAlone('fix', { path, config, only, lockFeet, inPlace }, options);
  if (!options.dryRun) await writeModel(out, glb, path, resources);

  const repairs = clips.flatMap(({ name, outcomes }) =>
    outcomes.length > 0 ? [`  ${paint.bold(plain(name))}`, ...outcomes.flatMap(outcomeLines)] : [],
  );
  const remaining = fileLines(report);
  const applied = clips.flatMap(({ outcomes }) => outcomes).filter(({ droppedFor }) => !droppedFor).length;
  const lines = [
    paint.underline(plain(path)),
    ...(repairs.length > 0 ? repairs : ['  Nothing to repair.']),
    ...(remaining.length > 0 ? ['', 'What remains:', ...remaining] : []),
    '',
    `${verdictWord(report.verdict)}  after ${count(applied, 'repair')}; ${options.dryRun ? 'nothing was written' : `wrote ${plain(out)}`}`,
  ];
  return { text: lines.join('\n'), passed: report.verdict === 'pass' };
}
