import { account, ledgerOf, NOT_KEPT } from '../../account/account.js';
import { type Due, dueOf, type Fates } from '../../account/due.js';
import { clipNamesIn, noClip, requireMatches } from '../../account/keep.js';
import type { Omission } from '../../account/omission.js';
import { MotionQcError, naming } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { listed } from '../../base/text.js';
import { bindingCarrier, type Carrier, retargetingCarrier } from '../../carry/carriers.js';
import { claimName } from '../../carry/clip-names.js';
import { withLooseTracks } from '../../carry/loose-tracks.js';
import { planBinding } from '../../edit/bind.js';
import { keepLength, replaceTracks } from '../../edit/keys.js';
import type { Clip } from '../../formats/clip.js';
import { writeAsset } from '../../formats/write.js';
import { judgeFile } from '../../gate/judge-file.js';
import { isKept, type OpenFile, openBytes, openClip, openFile } from '../../gate/open.js';
import { type Project, withoutSettings } from '../../gate/project.js';
import type { FileReport } from '../../gate/report.js';
import { firstBrokenKey } from '../../measure/keys.js';
import { Motion } from '../../motion/motion.js';
import { planComparison } from '../../pictures/retarget-sheet.js';
import type { Sheet } from '../../pictures/sheets.js';
import { viewerModel } from '../../pictures/viewer-model.js';
import { transferFace } from '../../retarget/face.js';
import { gradeWithGate, worstQuality } from '../../retarget/grade.js';
import { type Mapping, QUALITIES, type Quality, type SourceOutcome } from '../../retarget/outcome.js';
import { areBothVrm, placementOf } from '../../retarget/placement.js';
import { scoreMapping } from '../../retarget/quality.js';
import { type RetargetedClip, retargetClip, sameSkeleton } from '../../retarget/retarget.js';
import { faceNodesOf } from '../../retarget/vrm-tables.js';
import { Character } from '../../rig/character.js';
import { humanoidOf } from '../../rig/humanoid.js';
import { toTPose } from '../../rig/t-pose.js';
import { alsoIn } from './also-in.js';
import type { Retargeting } from './options.js';
import { prepare } from './prepare.js';
import { applySourceMaps, type SourceMap, withRigMap } from './source-maps.js';

export interface RetargetJob extends Retargeting {
  sources: string[];
  to: string;
  sourceMaps: SourceMap[];
  targetMap?: string;
  minQuality: Quality;
  keep?: string[];
  inPlace?: boolean;
  /** Whether the target's own clips stay. */
  targetClips: boolean;
  sheets: boolean;
}

export interface Retargeted {
  /** Absent when a mapping was refused. */
  glb?: Uint8Array;
  report?: FileReport;
  sources: SourceOutcome[];
  leftOut: Omission[];
  /** Names of the target's own clips, which follow the new ones. */
  kept: string[];
  /** For each source: the result's model, then the source's, and a sheet for each clip. */
  drawings: { models: Uint8Array[]; sheets: Sheet[] }[];
}

export function describeSource(file: OpenFile, target: Character): SourceOutcome {
  const { character } = file;
  const boundByName = sameSkeleton(character, target);
  const isAligned = !boundByName && !isFaceOnly(file);
  const turned = (own: Character): Record<string, number> =>
    Object.fromEntries(
      [...toTPose(humanoidOf(own)).corrections]
        .filter(([, angle]) => angle > 2 && isAligned && !areBothVrm(humanoidOf(character), humanoidOf(target)))
        .map(([role, angle]) => [role, Math.round(angle)]),
    );
  const { scale } = placementOf(humanoidOf(character), humanoidOf(target));
  const scored = scoreMapping(character, target);
  const mapping: Mapping = isAligned
    ? scored
    : { ...scored, quality: 'excellent', missing: [], unmapped: { source: [], target: [] } };
  return {
    path: character.path,
    ...mapping,
    mappingQuality: mapping.quality,
    boundByName,
    corrections: { source: turned(character), target: turned(target) },
    turn: isAligned ? Math.round(toTPose(humanoidOf(target)).facing - toTPose(humanoidOf(character)).facing) : 0,
    scale: isAligned ? scale : 1,
    clips: [],
  };
}

export function isRefused({ quality, missing }: Mapping, minQuality: Quality): boolean {
  return QUALITIES.indexOf(quality) < QUALITIES.indexOf(minQuality) || missing.includes('hips');
}

type Made = { file: number; source: Clip; trim(keys: Clip): Clip; clip: Clip; outcome: SourceOutcome['clips'][number] };

/** A VRMA may hold a face and no body. */
const isFaceOnly = ({ asset, model }: OpenFile): boolean =>
  model.rig.declaredRoles.size === 0 && faceNodesOf(asset) !== undefined;

function retargetFace(clip: Clip): RetargetedClip {
  const fidelity = { limbs: {}, body: {}, twist: {} };
  return { clip, fidelity, quality: 'good', faults: [], notes: [] };
}

const isOnlyBound = (file: OpenFile, target: OpenFile): boolean =>
  isFaceOnly(file) || sameSkeleton(file.character, target.character);

/** By source and then by target. */
const carrierOf = lazy((file: OpenFile) =>
  lazy((target: OpenFile): Carrier => {
    return isOnlyBound(file, target)
      ? bindingCarrier(file, target, planBinding(file.model, target.model))
      : retargetingCarrier(file, target);
  }),
);

export function retargetOne(
  file: OpenFile,
  source: Clip,
  target: OpenFile,
  options: Retargeting & { inPlace?: boolean },
): Pick<Made, 'clip' | 'outcome' | 'trim'> & { due: Due } {
  if (firstBrokenKey(source))
    throw new MotionQcError(
      'CONVERSION_INVALID',
      `Clip "${source.name}" has a key that is not a finite number.`,
      'Repair it first with "motionqc fix".',
    );
  const { clip: prepared, trim, notes } = prepare(file, source, isOnlyBound(file, target), options);
  const isCapture = file.body.format === 'bvh';
  // A lent mesh has no nodes for props or a face, so their tracks are read from the file's own clip.
  const own = file.model.clips[file.character.model.clips.indexOf(source)];
  const carrier = carrierOf(file)(target);
  const trimmed = trim(own);
  const loose = carrier.loose(trimmed);
  const complete = (clip: Clip): Clip => withLooseTracks(clip, loose);
  const { clip, ...grade } = isFaceOnly(file)
    ? retargetFace(complete({ ...source, tracks: [] }))
    : retargetClip(prepared, target.character, { ...options, isCapture, complete });
  const motion = trimmed === source ? openClip(file, source).clip.motion : new Motion(file.model, trimmed);
  const face = transferFace({ asset: file.asset, motion }, target);
  if (clip.tracks.length + clip.otherTracks.length + face.tracks.length === 0)
    throw new MotionQcError(
      'SKELETON_MISMATCH',
      `Clip "${source.name}" moves only a face, and nothing of it fits the target: ${[...new Set(face.fates.values())].join('; ')}.`,
      'Give a VRM target that has these expressions.',
    );
  const fates: Fates = (track) => {
    const fate = 'node' in track ? face.fates.get(file.model.rig.sourceIndices[track.node]) : undefined;
    const bound = carrier.fates(track);
    if (typeof fate === 'object') return { node: target.model.rig.names[fate.node], path: fate.path };
    return fate && 'reason' in Object(bound) ? { reason: fate } : bound;
  };
  return {
    clip: keepLength(target.model.rig, replaceTracks(clip, face.tracks)),
    trim,
    due: dueOf(file, own, fates),
    outcome: {
      name: source.name,
      ...grade,
      notes: [...notes, ...grade.notes, ...face.notes],
      inSource: [],
    },
  };
}

async function planDrawings(
  project: Project,
  files: OpenFile[],
  made: Made[],
  result: OpenFile,
  report: FileReport,
): Promise<Retargeted['drawings']> {
  const resultModel = await viewerModel(project, result);
  const drawings: Retargeted['drawings'] = [];
  for (const [at, whole] of files.entries()) {
    // The source is shown without the frames that were dropped, so that the two keep in step.
    const { model, path, facts } = whole.character;
    const clips = model.clips.map((own) => made.find(({ source }) => source === own)?.trim(own) ?? own);
    const isTrimmed = clips.some((own, place) => own !== model.clips[place]);
    const file = isTrimmed
      ? { ...whole, character: new Character({ ...model, clips }, path, facts), isCut: true }
      : whole;
    const sheets = made.flatMap(({ file: from, source, outcome }, index) => {
      if (from !== at) return [];
      const indices = [index, model.clips.indexOf(source)];
      const both = [openClip(result, result.model.clips[index]).clip, openClip(file, clips[indices[1]]).clip];
      return planComparison(both, indices, report.clips[index], outcome.faults);
    });
    drawings.push({ sheets, models: [resultModel, await viewerModel(project, file)] });
  }
  return drawings;
}

export async function retargetFiles(project: Project, job: RetargetJob): Promise<Retargeted> {
  // The result is the target's own file, so no other mesh is lent to it.
  const ownMesh = withoutSettings(project, 'mesh', 'skeleton');
  const target = withRigMap(project, await naming(job.to, openFile(ownMesh, job.to)), job.targetMap);
  const detected = await Promise.all(job.sources.map((path) => naming(path, openFile(project, path))));
  const files = applySourceMaps(project, detected, job.sourceMaps);
  requireMatches(
    job.keep,
    files.flatMap((file) => clipNamesIn(file)),
  );
  const sources = files.map((file) => describeSource(file, target.character));
  if (sources.some((source) => isRefused(source, job.minQuality)))
    return { sources, leftOut: [], kept: [], drawings: [] };

  const kept = job.targetClips && !job.sources.includes(job.to) ? target.model.clips : [];
  const names = new Set(kept.map(({ name }) => name));
  const made: Made[] = [];
  const keptNames = new Set(names);
  const ledgers = files.map((file, at) =>
    ledgerOf(file, (_, place) => {
      const source = file.character.model.clips[place];
      if (!isKept(file, source, job.keep)) return NOT_KEPT;
      const { clip, trim, outcome, due } = retargetOne(file, source, target, job);
      outcome.name = claimName(source.name, file.asset.path, names);
      const wanted = claimName(source.name, file.asset.path, new Set());
      if (keptNames.has(wanted))
        outcome.notes.push(`renamed, as the target has its own "${wanted}"; --no-target-clips leaves those out`);
      sources[at].clips.push(outcome);
      made.push({ file: at, source, trim, clip: { ...clip, name: outcome.name }, outcome });
      return { ...due, name: outcome.name };
    }),
  );
  if (!job.sources.includes(job.to))
    ledgers.push(ledgerOf(target, job.targetClips ? undefined : () => 'the target’s own are not wanted'));
  if (made.length === 0) throw noClip(`to retarget in ${listed(job.sources)}`, job.keep);

  const glb = await writeAsset(target.asset, { ...target.model, clips: [...made.map(({ clip }) => clip), ...kept] });
  const opened = await openBytes(ownMesh, glb, job.to);
  const result = { ...opened, character: new Character(opened.model, job.to, target.character.facts) };
  // The target's own clips are not this command's work, and are not judged.
  const report = await judgeFile(ownMesh, result, undefined, result.model.clips.slice(0, made.length));
  for (const [at, { file, source, outcome }] of made.entries()) {
    outcome.inSource = alsoIn(project, files[file], source, report.clips[at]);
    outcome.quality = gradeWithGate(outcome.quality, report.clips[at].findings, report.findings);
    sources[file].quality = worstQuality([sources[file].quality, outcome.quality]);
  }
  const leftOut = account(ledgers, glb).flat();
  const drawings = job.sheets ? await planDrawings(project, files, made, result, report) : [];
  return { glb, report, sources, leftOut, kept: kept.map(({ name }) => name), drawings };
}
