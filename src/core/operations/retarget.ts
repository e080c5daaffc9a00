import { MotionQcError } from '../base/errors.js';
import { degrees, length, listed } from '../base/text.js';
import type { Clip } from '../formats/clip.js';
import { writeAsset } from '../formats/write.js';
import { judgeClip } from '../judge/judge.js';
import { judgeFile } from '../judge/judge-file.js';
import { isKept, type OpenFile, openBytes, openClip, openFile } from '../judge/open.js';
import { type Project, withoutSettings } from '../judge/project.js';
import type { FileReport } from '../judge/report.js';
import { firstBrokenKey } from '../measure/keys.js';
import { planComparison } from '../pictures/retarget-sheet.js';
import type { Sheet } from '../pictures/sheets.js';
import { viewerModel } from '../pictures/viewer-model.js';
import { type Fidelity, QUALITIES, type Quality, type SourceOutcome } from '../retarget/outcome.js';
import { PART_NAMES } from '../retarget/part-names.js';
import { scoreMapping } from '../retarget/quality.js';
import { retargetClip, sameSkeleton } from '../retarget/retarget.js';
import { placementOf } from '../retarget/transfer.js';
import { Character } from '../rig/character.js';
import { alikeInProportion, humanoidOf } from '../rig/humanoid.js';
import { loadRigMap } from '../rig/rig-map.js';
import { scaleOf } from '../rig/size.js';
import { toTPose } from '../rig/t-pose.js';
import { claimName } from './clip-names.js';

export interface RetargetJob {
  sources: string[];
  to: string;

  sourceMap?: string;
  targetMap?: string;
  minQuality: Quality;
  keep?: string[];
  inPlace?: boolean;
  sheets: boolean;
}

export interface Retargeted {
  /** Absent when a mapping was refused. */
  glb?: Uint8Array;
  report?: FileReport;
  sources: SourceOutcome[];
  /** For each source: the result's model, then the source's, and a sheet for each clip. */
  drawings: { models: Uint8Array[]; sheets: Sheet[] }[];
}

/** Past these the result has lost the source's motion. Degrees, then metres at the reference height. */
const [MOST_MEAN, MOST_WORST, MOST_FLOOR] = [3, 10, 0.03];

async function openWithMap(project: Project, path: string, map?: string): Promise<OpenFile> {
  const file = await openFile(project, path);
  const { model, facts } = file.character;
  return map
    ? { ...file, character: new Character(model, path, { ...facts, rigMap: loadRigMap(project.platform, map) }) }
    : file;
}

function describeSource({ character }: OpenFile, target: Character): SourceOutcome {
  const boundByName = sameSkeleton(character, target);
  const turned = (own: Character): Record<string, number> =>
    Object.fromEntries(
      [...toTPose(humanoidOf(own)).corrections]
        .filter(([, angle]) => angle > 2 && !boundByName)
        .map(([role, angle]) => [role, Math.round(angle)]),
    );
  const { scale } = placementOf(humanoidOf(character), humanoidOf(target));
  const mapping = scoreMapping(character, target);
  return {
    path: character.path,
    ...mapping,
    ...(boundByName && { quality: 'excellent', missing: [], unmapped: { source: [], target: [] } }),
    boundByName,
    corrections: { source: turned(character), target: turned(target) },
    turn: boundByName ? 0 : Math.round(toTPose(humanoidOf(target)).facing - toTPose(humanoidOf(character)).facing),
    scale: boundByName ? 1 : scale,
    clips: [],
  };
}

function faultsOf({ limbs, floorError }: Fidelity, source: Character, target: Character): string[] {
  // Where proportions differ, the legs are bent on purpose to keep the feet down.
  const judged = Object.entries(limbs).filter(
    ([part]) => part.endsWith('Arm') || alikeInProportion(humanoidOf(source), humanoidOf(target)),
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

export async function retargetFiles(project: Project, job: RetargetJob): Promise<Retargeted> {
  // The result is the target's own file, so no other mesh is lent to it.
  const ownMesh = withoutSettings(project, 'mesh', 'skeleton');
  const target = await openWithMap(ownMesh, job.to, job.targetMap);
  const files = await Promise.all(job.sources.map((path) => openWithMap(project, path, job.sourceMap)));
  const sources = files.map((file) => describeSource(file, target.character));
  const refused = sources.some(
    ({ quality, missing }) =>
      QUALITIES.indexOf(quality) < QUALITIES.indexOf(job.minQuality) || missing.includes('hips'),
  );
  if (refused) return { sources, drawings: [] };

  const names = new Set<string>();
  const made: { file: number; source: Clip; clip: Clip }[] = [];
  for (const [at, file] of files.entries()) {
    for (const source of file.character.model.clips) {
      if (!isKept(file, source, job.keep)) continue;
      if (firstBrokenKey(source))
        throw new MotionQcError(
          'CONVERSION_INVALID',
          `Clip "${source.name}" has a key that is not a finite number.`,
          'Repair it first with "motionqc fix".',
        );
      const opened = openClip(file, source);
      const { clip, fidelity } = retargetClip(opened.clip, target.character, job.inPlace);
      const name = claimName(source.name, file.asset.path, names);
      const inSource = judgeClip(opened.clip, project.rules, opened.settings).findings.map(({ rule }) => rule);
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

  const glb = await writeAsset(target.asset, { ...target.model, clips: made.map(({ clip }) => clip) });
  const opened = await openBytes(ownMesh, glb, job.to);
  const result = { ...opened, character: new Character(opened.model, job.to, target.character.facts) };
  const report = await judgeFile(ownMesh, result);

  const drawings: Retargeted['drawings'] = [];
  for (const [at, file] of job.sheets ? files.entries() : []) {
    const sheets = made.flatMap(({ file: from, source }, index) => {
      if (from !== at) return [];
      const both = [openClip(result, result.model.clips[index]).clip, openClip(file, source).clip];
      const { faults } = sources.flatMap(({ clips }) => clips)[index];
      return planComparison(both, [index, file.character.model.clips.indexOf(source)], report.clips[index], faults);
    });
    drawings.push({
      sheets,
      models: [drawings[0]?.models[0] ?? (await viewerModel(project, result)), await viewerModel(project, file)],
    });
  }
  return { glb, report, sources, drawings };
}
