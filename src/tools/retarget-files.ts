import { MotionQcError } from '../base/errors.js';
import { degrees, length, listed } from '../base/text.js';
import { saveWithClips } from '../edit/save.js';
import { parseAsset } from '../formats/read.js';
import { judgeFile } from '../gate/check-file.js';
import type { Config } from '../gate/config.js';
import { judgeClip } from '../gate/judge.js';
import { type OpenFile, openAsset, openClip, openFile } from '../gate/open.js';
import { loadRules } from '../gate/plugins.js';
import { matchesName } from '../gate/settings.js';
import { scaleOf } from '../measure/body.js';
import { firstBrokenKey } from '../measure/keys.js';
import { Character, type Performance } from '../measure/subject.js';
import type { Clip } from '../motion/model.js';
import { columnsOf, describeTiming, type SheetOrder, TILE } from '../render/orders.js';
import { chooseShots } from '../render/shots.js';
import { castOf, frameClip } from '../render/staging.js';
import { viewerModel } from '../render/viewer-model.js';
import type { ClipReport, FileReport } from '../report/schema.js';
import type { Fidelity } from '../retarget/fidelity.js';
import { alikeInProportion, figureOf } from '../retarget/figure.js';
import { PART_NAMES } from '../retarget/part-names.js';
import { type Mapping, QUALITIES, type Quality, scoreMapping } from '../retarget/quality.js';
import { retargetClip, sameSkeleton } from '../retarget/retarget.js';
import { toTPose } from '../retarget/t-pose.js';
import { placementOf } from '../retarget/transfer.js';
import { loadRigMap } from '../rig/rig-map.js';
import { claimName } from './clip-names.js';

export interface RetargetJob {
  sources: string[];
  to: string;
  config: Config;
  sourceMap?: string;
  targetMap?: string;
  minQuality: Quality;
  keep?: string[];
  inPlace?: boolean;
  sheets: boolean;
}

export interface SourceOutcome extends Mapping {
  path: string;
  /** Whether the skeletons were the same, so that clips were only bound by name. */
  boundByName: boolean;
  /** Degrees by which each role was turned to reach the shared T-pose, where over 2. */
  corrections: Record<'source' | 'target', Record<string, number>>;
  /** Degrees about the vertical, and the ratio of hip heights. */
  turn: number;
  scale: number;
  clips: {
    name: string;
    fidelity: Fidelity;
    /** How it fails its own measurements, if it does. */
    faults: string[];
    /** Rules that reported on the source clip too. */
    inSource: string[];
    sheet?: string;
  }[];
}

export interface RetargetResult {
  /** Absent when a mapping was refused. */
  glb?: Uint8Array;
  report?: FileReport;
  sources: SourceOutcome[];
  /** For each source: the result's model, then the source's, and a sheet for each clip. */
  drawings: { models: Uint8Array[]; orders: SheetOrder[] }[];
}

/** Past these the result has lost the source's motion. Degrees, then metres at the reference height. */
const [MOST_MEAN, MOST_WORST, MOST_FLOOR] = [3, 10, 0.03];

async function openWithMap(path: string, config: Config, map?: string): Promise<OpenFile> {
  const file = await openFile(path, config);
  const { model, facts } = file.character;
  return map ? { ...file, character: new Character(model, path, { ...facts, rigMap: loadRigMap(map) }) } : file;
}

function describeSource({ character }: OpenFile, target: Character): SourceOutcome {
  const boundByName = sameSkeleton(character, target);
  const turned = (own: Character): Record<string, number> =>
    Object.fromEntries(
      [...toTPose(figureOf(own)).corrections]
        .filter(([, angle]) => angle > 2 && !boundByName)
        .map(([role, angle]) => [role, Math.round(angle)]),
    );
  const { scale } = placementOf(figureOf(character), figureOf(target));
  const mapping = scoreMapping(character, target);
  return {
    path: character.path,
    ...mapping,
    ...(boundByName && { quality: 'excellent', missing: [], unmapped: { source: [], target: [] } }),
    boundByName,
    corrections: { source: turned(character), target: turned(target) },
    turn: boundByName ? 0 : Math.round(toTPose(figureOf(target)).facing - toTPose(figureOf(character)).facing),
    scale: boundByName ? 1 : scale,
    clips: [],
  };
}

function faultsOf({ limbs, floorError }: Fidelity, source: Character, target: Character): string[] {
  // Where proportions differ, the legs are bent on purpose to keep the feet down.
  const judged = Object.entries(limbs).filter(
    ([part]) => part.endsWith('Arm') || alikeInProportion(figureOf(source), figureOf(target)),
  );
  const off = judged.filter(([, { mean, worst }]) => mean > MOST_MEAN || worst > MOST_WORST);
  return [
    ...off.map(
      ([part, { mean, worst }]) =>
        `the ${PART_NAMES[part]} point ${degrees(mean)} from the source’s on average and ${degrees(worst)} at worst (limits ${MOST_MEAN}° and ${MOST_WORST}°)`,
    ),
    ...(floorError > MOST_FLOOR * scaleOf(target)
      ? [`a planted sole is ${length(floorError)} off the floor (limit ${length(MOST_FLOOR * scaleOf(target))})`]
      : []),
  ];
}

export async function retargetFiles(job: RetargetJob): Promise<RetargetResult> {
  const { config } = job;
  // The result is the target's own file, so no other mesh is lent to it.
  const ownMesh = {
    ...config,
    layers: config.layers.map((layer) => ({ ...layer, mesh: undefined, skeleton: undefined })),
  };
  const target = await openWithMap(job.to, ownMesh, job.targetMap);
  const files = await Promise.all(job.sources.map((path) => openWithMap(path, config, job.sourceMap)));
  const sources = files.map((file) => describeSource(file, target.character));
  const refused = sources.some(
    ({ quality, missing }) =>
      QUALITIES.indexOf(quality) < QUALITIES.indexOf(job.minQuality) || missing.includes('hips'),
  );
  if (refused) return { sources, drawings: [] };

  const rules = await loadRules(config.plugins);
  const names = new Set<string>();
  const made: { file: number; source: Clip; clip: Clip }[] = [];
  for (const [at, file] of files.entries()) {
    for (const source of file.character.model.clips) {
      if (job.keep && !matchesName(job.keep, source.name, file.character.nameOf(source).text)) continue;
      if (firstBrokenKey(source))
        throw new MotionQcError(
          'CONVERSION_INVALID',
          `Clip "${source.name}" has a key that is not a finite number.`,
          'Repair it first with "motionqc fix".',
        );
      const opened = openClip(file, source);
      const { clip, fidelity } = retargetClip(opened.clip, target.character, job.inPlace);
      const name = claimName(source.name, file.asset.path, names);
      const inSource = judgeClip(opened.clip, rules, opened.settings).findings.map(({ rule }) => rule);
      sources[at].clips.push({
        name,
        fidelity,
        inSource,
        faults: sources[at].boundByName ? [] : faultsOf(fidelity, file.character, target.character),
      });
      made.push({ file: at, source, clip: { ...clip, name } });
    }
  }
  if (made.length === 0)
    throw new MotionQcError(
      'NO_FILES',
      `There is no clip to retarget in ${listed(job.sources)}.`,
      job.keep ? 'Check --keep against "motionqc inspect".' : 'Give files that hold animation.',
    );

  const glb = await saveWithClips(
    target.asset,
    target.model,
    made.map(({ clip }) => ({ name: clip.name, fps: clip.declaredFps, tracks: clip.tracks })),
  );
  const opened = await openAsset(await parseAsset(glb, job.to, { root: config.root }), ownMesh);
  const result = { ...opened, character: new Character(opened.model, job.to, target.character.facts) };
  const { report } = await judgeFile(result, {
    path: job.to,
    config: ownMesh,
    wants: { sheets: false, reviews: false, model: false },
  });

  const drawings: RetargetResult['drawings'] = [];
  for (const [at, file] of job.sheets ? files.entries() : []) {
    const orders = made.flatMap(({ file: from, source }, index) => {
      if (from !== at) return [];
      const both = [openClip(result, result.model.clips[index]).clip, openClip(file, source).clip];
      const { faults } = sources.flatMap(({ clips }) => clips)[index];
      return orderComparison(both, [index, file.character.model.clips.indexOf(source)], report.clips[index], faults);
    });
    drawings.push({
      orders,
      models: [
        drawings[0]?.models[0] ?? (await viewerModel(result.document, result.asset)),
        await viewerModel(file.document, file.asset),
      ],
    });
  }
  return { glb, report, sources, drawings };
}

/** Source above result, from the front quarter and then from the side. */
function orderComparison(both: Performance[], indices: number[], report: ClipReport, faults: string[]): SheetOrder {
  const chosen = chooseShots(
    both[0],
    report.findings.filter(({ severity }) => severity === 'error'),
  );
  const { shots, columns } = columnsOf(both[0], chosen);
  const frames = chosen.map(({ frame }) => frame);
  const rigs = [1, 0].map((model) => ({
    framing: frameClip(
      both[model],
      frames.map((frame) => Math.min(frame, both[model].frames - 1)),
    ),
    appearances: [{ model, clip: indices[model], cast: castOf(both[model].character) }],
  }));
  const passed = report.verdict === 'pass' && faults.length === 0;
  return {
    plan: {
      tile: TILE,
      shots,
      strips: (['quarter', 'side'] as const).flatMap((view) => rigs.map((rig) => ({ view, ...rig }))),
    },
    badge: { text: passed ? 'PASS' : 'FAIL', tone: passed ? 'pass' : 'error' },
    title: report.name,
    subtitle: `${[1, 0].map((model) => both[model].character.path.split('/').at(-1)).join(' → ')} · ${describeTiming(both[0])}`,
    columns,
    rows: ['source', 'result', 'source, side', 'result, side'],
    notes: [
      ...faults.map((text) => ({ text, tone: 'error' as const })),
      ...report.findings.map(({ rule, message, severity }) => ({ text: `${rule}: ${message}`, tone: severity })),
    ],
  };
}
