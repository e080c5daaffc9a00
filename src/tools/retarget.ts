import { dirname, join, parse } from 'node:path';
import { writeJson } from '../base/output.js';
import { count, degrees, length, listed, rounded } from '../base/text.js';
import { loadConfig } from '../gate/config.js';
import { discover } from '../gate/discover.js';
import type { ConfigOptions, PoolOptions } from '../gate/options.js';
import { runAlone } from '../gate/pool.js';
import type { FileReport } from '../report/schema.js';
import { findingLines, paint, plain, verdictWord } from '../report/terminal.js';
import { PART_NAMES } from '../retarget/part-names.js';
import { loadRigMap } from '../rig/rig-map.js';
import { drawSheets, oneFile, type SheetOptions, vetModelOutput, writeModel } from './common.js';
import type { RetargetJob, SourceOutcome } from './retarget-files.js';

export interface RetargetOptions
  extends ConfigOptions,
    PoolOptions,
    SheetOptions,
    Pick<RetargetJob, 'to' | 'sourceMap' | 'targetMap' | 'minQuality' | 'keep' | 'inPlace'> {
  out?: string;
}

function mappingLines({
  path,
  families,
  quality,
  missing,
  unmapped,
  boundByName,
  corrections,
  turn,
  scale,
  clips,
}: SourceOutcome): string[] {
  const heading = `${paint.underline(plain(path))}  ${plain(families.source)} -> ${plain(families.target)}, mapping quality: ${paint.bold(quality)}`;
  if (boundByName) return [heading, '  The skeletons are the same: clips are bound by name and not changed.'];
  const sides = ['source', 'target'] as const;
  const largest = (side: (typeof sides)[number]): string[] =>
    Object.entries(corrections[side])
      .filter(([role]) => !/Proximal|Intermediate|Metacarpal/.test(role))
      .sort(([, a], [, b]) => b - a)
      .map(([role, angle]) => `${role} ${angle}°`);
  const alignment = [
    ...sides.map((side) => `  rest correction of the ${side}: ${listed(largest(side), 6) || 'none'}`),
    `  translation scaled by ${rounded(scale)}${turn === 0 ? '' : `; turned ${turn}° to face as the target does`}`,
  ];
  return [
    heading,
    ...(missing.length > 0 ? [`  critical joints not mapped: ${missing.join(', ')}`] : []),
    ...sides
      .filter((side) => unmapped[side].length > 0)
      .map((side) => `  unmapped in the ${side}: ${plain(listed(unmapped[side], 12))}`),
    ...(clips.length > 0 ? alignment : []),
  ];
}

function clipLines({ name, fidelity, faults, inSource }: SourceOutcome['clips'][number], report: FileReport): string[] {
  const { findings = [], verdict = 'fail' } = report.clips.find((clip) => clip.name === name) ?? {};
  const limbs = Object.entries(fidelity.limbs).map(
    ([part, { mean, worst }]) => `${PART_NAMES[part]} ${degrees(mean)}/${degrees(worst)}`,
  );
  const marked = findings.map((finding) =>
    inSource.includes(finding.rule) ? { ...finding, message: `${finding.message} [already in the source]` } : finding,
  );
  return [
    `  ${verdictWord(faults.length > 0 ? 'fail' : verdict)}  ${paint.bold(plain(name))}`,
    `        direction error, mean/worst: ${limbs.join(', ')}; contact slide ${length(fidelity.contactSlide)}; floor error ${length(fidelity.floorError)}`,
    ...faults.map((fault) => `         ${paint.red('error')}    ${fault}`),
    ...findingLines(marked, '  '),
  ];
}

export async function retarget(inputs: string[], options: RetargetOptions): Promise<{ text: string; passed: boolean }> {
  const config = await loadConfig(options);
  const { sourceMap, targetMap, minQuality, keep, inPlace, sheets = true } = options;
  for (const map of [sourceMap, targetMap]) if (map) loadRigMap(map);
  const [sources, to] = [await discover(inputs, config.ignore), await oneFile(options.to)];
  // As for `convert`, a path that is not a GLB's is a folder.
  const named = `${parse(to).name}-animated.glb`;
  const out = /\.(glb|vrm)$/i.test(options.out ?? '') ? (options.out as string) : join(options.out ?? '.', named);
  await vetModelOutput(out, [...sources, to]);
  const result = await runAlone(
    'retarget',
    { sources, to, config, sourceMap, targetMap, minQuality, keep, inPlace, sheets },
    options,
  );
  const { glb, report } = result;
  if (!glb || !report) {
    const advice =
      'Draft a map with "motionqc map FILE", complete it, and pass it as --source-map or --target-map; or lower --min-quality.';
    return {
      passed: false,
      text: [
        ...result.sources.flatMap(mappingLines),
        '',
        `${verdictWord('fail')}  The mapping is below --min-quality ${minQuality}, or has no hips. Nothing was written.`,
        `      ${advice}`,
      ].join('\n'),
    };
  }

  await writeModel(out, glb, to);
  const folder = join(dirname(out), `${parse(out).name}-report`);
  const paths = await drawSheets(
    result.drawings.map((drawing, at) => ({ ...drawing, folder: sources.length > 1 ? `sheets/${at + 1}` : 'sheets' })),
    folder,
    options.browser ?? config.browser,
  );
  for (const [at, own] of paths.entries())
    for (const [index, sheet] of own.entries()) result.sources[at].clips[index].sheet = sheet;
  const passed =
    report.verdict === 'pass' && result.sources.every(({ clips }) => clips.every(({ faults }) => faults.length === 0));
  const verdict = passed ? 'pass' : 'fail';
  await writeJson(join(folder, 'retarget.json'), {
    schemaVersion: 1,
    verdict,
    target: to,
    sources: result.sources,
    result: { ...report, path: out },
  });
  const lines = [
    ...result.sources.flatMap((source) => [
      ...mappingLines(source),
      ...source.clips.flatMap((clip) => clipLines(clip, report)),
      '',
    ]),
    ...(report.findings.length > 0 ? ['About the target:', ...findingLines(report.findings, '  '), ''] : []),
    `${verdictWord(verdict)}  wrote ${count(report.clips.length, 'clip')} to ${plain(out)}; measurements and sheets are in ${plain(folder)}`,
  ];
  return { text: lines.join('\n'), passed };
}
