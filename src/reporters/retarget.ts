import { plain } from '../core/base/escape.js';
import { count, degrees, length, listed, rounded } from '../core/base/text.js';
import type { RetargetResult } from '../core/commands/retarget/result.js';
import type { ClipReport } from '../core/gate/report.js';
import { describePairing, unmeasuredIn } from '../core/retarget/grade.js';
import type { Fidelity, SourceOutcome, Spread } from '../core/retarget/outcome.js';
import { PART_NAMES } from '../core/retarget/part-names.js';
import { exportLines, omissionLines } from './remarks.js';
import { findingLines, paint, verdictWord } from './terminal.js';

function mappingLines(source: SourceOutcome, verbose: boolean): string[] {
  const { path, families, mappingQuality, missing, unmapped, boundByName, corrections, turn, scale, clips } = source;
  const heading = `${paint.underline(plain(path))}  ${plain(families.source)} -> ${plain(families.target)}; ${describePairing(mappingQuality)}`;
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
      .filter((side) => verbose && unmapped[side].length > 0)
      .map((side) => `  unmapped in the ${side}: ${plain(listed(unmapped[side], 12))}`),
    ...(verbose && clips.length > 0 ? alignment : []),
  ];
}

function measurementLines(fidelity: Fidelity, verbose: boolean): string[] {
  const { limbs, body, twist, collarRoll, contactSlide, floorError } = fidelity;
  const spreads = (table: Record<string, Spread>): string =>
    Object.entries(table)
      .map(([part, { mean, worst }]) => `${PART_NAMES[part] ?? part} ${degrees(mean)}/${degrees(worst)}`)
      .join(', ');
  const tables = {
    'direction error, mean/worst': spreads(limbs),
    body: spreads(body),
    twist: spreads({ ...twist, ...(collarRoll && { 'collar bones': collarRoll }) }),
    contacts: floorError === undefined ? '' : `slide ${length(contactSlide ?? 0)}, floor error ${length(floorError)}`,
  };
  const rows = { ...(verbose && tables), 'not measured, for lack of joints': unmeasuredIn(fidelity).join(', ') };
  return Object.entries(rows).flatMap(([label, text]) => (text ? `        ${label}: ${text}` : []));
}

function clipLines(
  outcome: SourceOutcome['clips'][number],
  judged: ClipReport | undefined,
  verbose: boolean,
): string[] {
  const { name, fidelity, quality, faults, notes, inSource } = outcome;
  const { findings = [], verdict = 'fail' } = judged ?? {};
  const marked = findings.map((finding) =>
    inSource.includes(finding.rule) ? { ...finding, message: `${finding.message} [already in the source]` } : finding,
  );
  return [
    `  ${verdictWord(faults.length > 0 ? 'fail' : verdict)}  ${paint.bold(plain(name))}  result: ${quality}`,
    ...measurementLines(fidelity, verbose),
    ...notes.map((note) => `         note     ${plain(note)}`),
    ...faults.map((fault) => `         ${paint.red('error')}    ${plain(fault)}`),
    ...findingLines(marked, '  '),
  ];
}

export function retargetText(
  { verdict, target, sources, leftOut, output, minQuality }: RetargetResult,
  verbose = false,
): string {
  if (!output) {
    return [
      ...sources.flatMap((source) => mappingLines(source, true)),
      '',
      `${verdictWord('fail')}  The pairing of joints is below --min-quality ${minQuality}, or has no hips. Nothing was written.`,
      '      Draft a map with "motionqc map FILE", complete it, and pass it as --source-map or --target-map; or lower --min-quality.',
    ].join('\n');
  }
  const { report, path, folder, kept } = output;
  const judged = new Map(report.clips.map((clip) => [clip.name, clip]));
  const leftOutOf = (input: string): string[] => omissionLines(leftOut.filter((own) => own.path === input));
  const ofTarget = sources.some((source) => source.path === target) ? [] : leftOutOf(target);
  const aboutTarget = [...ofTarget, ...findingLines(report.findings, '  ')];
  const beside = kept.length > 0 ? `, beside the target’s own ${kept.length},` : '';
  return [
    ...sources.flatMap((source) => [
      ...mappingLines(source, verbose),
      ...source.clips.flatMap((clip) => clipLines(clip, judged.get(clip.name), verbose)),
      ...leftOutOf(source.path),
      '',
    ]),
    ...(aboutTarget.length > 0 ? ['About the target:', ...aboutTarget, ''] : []),
    ...exportLines(output.exported),
    `${verdictWord(verdict)}  wrote ${count(report.clips.length, 'clip')}${beside} to ${plain(path)}; measurements and sheets are in ${plain(folder)}`,
  ].join('\n');
}
