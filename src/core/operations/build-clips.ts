import { MotionQcError } from '../base/errors.js';
import { listed } from '../base/text.js';
import { atKey } from '../build/recipe-fault.js';
import type { Remarks } from '../build/results.js';
import { withClips, withStaged } from '../build/staged.js';
import { hierarchyFault, planBinding } from '../edit/bind.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import type { Clip } from '../formats/clip.js';
import { isGenericName } from '../infer/clip-name.js';
import { kindOf } from '../infer/kind.js';
import { isKept, type OpenFile, openClip, openFile } from '../judge/open.js';
import { type Project, withoutSettings } from '../judge/project.js';
import { trackMoves } from '../measure/keys.js';
import { faceNodesOf } from '../retarget/vrm-tables.js';
import { type Input, type ResourceLists, remarksOn } from './build-assemble.js';
import type { ClipEntry } from './build-recipe.js';
import { editClips } from './edit-clips.js';
import { clipEditsSchema, planEdits } from './edit-options.js';
import { clipNamesIn } from './keep.js';
import { binderOf } from './pack.js';
import { describeSource, isRefused, retargetOne } from './retarget.js';

export interface ClipsJob {
  /** The assembled character, which goes by the body's path and settings. */
  character: { path: string; glb: Uint8Array<ArrayBuffer> };
  source: Input;
  entry: ClipEntry;
}

/** The clips that one file gives, as they play on the assembled character. They still have their own names. */
export interface TakenClips {
  clips: Clip[];
  /** Every name by which `keep` knows a clip of the file. */
  available: string[];
  /** Whether they are meant to pose every joint. Retargeted clips are; a packed one may be a layer for the arms. */
  isWholeBody?: boolean;
  remarks: Remarks;
  resources: ResourceLists;
}

function chooseClips(file: OpenFile, { keep, skipAdditive }: ClipEntry, { notes }: Remarks): Clip[] {
  const moves = ({ tracks, otherTracks }: Clip): boolean => [...tracks, ...otherTracks].some(trackMoves);
  const leaveOut = (clips: Clip[], why: string, isLeft: (clip: Clip) => boolean): Clip[] => {
    const left = clips.filter(isLeft);
    if (left.length > 0) notes.push(`${why}, so left out: ${listed(left.map(({ name }) => name))}`);
    return clips.filter((clip) => !left.includes(clip));
  };
  const { clips } = file.model;
  // Exporters leave an empty take beside the real one.
  const wanted = keep
    ? clips.filter((clip) => isKept(file, clip, [keep].flat()))
    : leaveOut(clips, 'unnamed and still', (clip) => isGenericName(clip.name) && !moves(clip) && clips.some(moves));
  return leaveOut(
    wanted,
    'additive',
    (clip) => skipAdditive === true && kindOf(openClip(file, clip).clip).value === 'additive',
  );
}

/** Packing keeps the keys as they are, so it comes first. Retargeting is for a skeleton that differs, if it is a humanoid's. */
function needsRetargeting(file: OpenFile, body: OpenFile, entry: ClipEntry): boolean {
  if (file === body) return false;
  const binding = planBinding(file.model, body.model);
  const fault = hierarchyFault(binding, body.model, 'the body', 'the clips');
  const other = binding.otherAxes
    ? `other axes at ${binding.otherAxes.joint}`
    : binding.resized.length > 0 && `other bone lengths at ${binding.resized[0].joint}`;
  if (entry.external && (fault || other))
    throw new MotionQcError(
      'SKELETON_MISMATCH',
      fault ?? `The clips’ skeleton has ${other} than the body’s.`,
      'Remove "external", so that the clips are fitted to this body.',
    );
  if (entry.retarget !== undefined || entry.external) return entry.retarget === true;
  if (fault || faceNodesOf(file.asset)) return true;
  return binding.resized.length > 0 && !isRefused(describeSource(file, body.character), entry.minQuality ?? 'good');
}

function retargetAll(
  project: Project,
  file: OpenFile,
  body: OpenFile,
  clips: Clip[],
  { minQuality = 'good' }: ClipEntry,
  remarks: Remarks,
): Clip[] {
  const mapping = describeSource(file, body.character);
  if (isRefused(mapping, minQuality))
    throw new MotionQcError(
      'SKELETON_MISMATCH',
      `Its skeleton is not the body’s, and the mapping between them is ${mapping.quality}${mapping.missing.length > 0 ? `: one or the other lacks ${listed(mapping.missing)}` : ''}.`,
      'Only humanoids are retargeted. Give either file a "rigMap" in the config, or lower "minQuality".',
    );
  remarks.notes.push(
    `retargeted from ${mapping.families.source} to ${mapping.families.target}; the mapping is ${mapping.quality}`,
  );
  return clips.map((source) => {
    const { clip, outcome } = retargetOne(project, file, source, body);
    remarks.notes.push(...outcome.notes.map((note) => `${source.name}: ${note}`));
    remarks.warnings.push(...outcome.faults.map((fault) => `${source.name}: ${fault}`));
    return { ...clip, name: source.name };
  });
}

function packAll(file: OpenFile, body: OpenFile, clips: Clip[], remarks: Remarks): Clip[] {
  const bound = clips.map(binderOf(file, body, 'the body', { ...remarks, path: 'the clips', clips: [] }));
  const lost = new Set(bound.flatMap((own) => own.lost));
  if (lost.size > 0) remarks.warnings.push(`the result has no place for the tracks of ${listed([...lost])}`);
  return bound.map(({ clip }) => clip);
}

/** Takes an entry's clips from one file: packs or retargets them, and then edits them on the body's rig. */
export function takeClips(given: Project, { character, source, entry }: ClipsJob): Promise<TakenClips> {
  return atKey(source.key, source.shown, async () => {
    const project = withStaged(withoutSettings(given, 'mesh', 'skeleton'), [character]);
    const body = await openFile(project, character.path);
    const file = source.path === character.path ? body : await openFile(project, source.path);
    const remarks = remarksOn(source, file.asset);
    const resources = file === body ? {} : { [source.path]: [...file.asset.resources.used] };
    const available = clipNamesIn(file);
    const chosen = chooseClips(file, entry, remarks);
    if (chosen.length === 0) return { available, remarks, resources, clips: [] };

    // The pose that clips are made additive against may be in a clip that is not kept.
    const needed = Object(planEdits(entry).additive).clip ? file.model.clips : chosen;
    const retargets = needsRetargeting(file, body, entry);
    const taken = { available, remarks, resources, isWholeBody: retargets && !planEdits(entry).additive };
    const fitted = retargets
      ? retargetAll(project, file, body, needed, entry, remarks)
      : packAll(file, body, needed, remarks);
    const clips = file === body ? fitted : fitted.map(tidyQuaternions);

    // Names are given once all of the entry's files are in.
    const { keep: _, rename: __, ...edits } = clipEditsSchema.strip().parse(entry);
    if (Object.values(edits).every((value) => value === false)) return { ...taken, clips };
    const onBody = { ...withClips(body, clips, source.path), layers: file.layers };
    const keep = entry.keep || needed !== chosen ? chosen.map(({ name }) => name) : undefined;
    const edited = await editClips(project, onBody, { ...edits, keep });
    remarks.notes.push(...edited.clips.flatMap(({ name, steps }) => steps.map((step) => `${name}: ${step}`)));
    return { ...taken, clips: edited.model.clips };
  });
}
