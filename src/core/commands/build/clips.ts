import { ADDITIVE, EMPTY_TAKE, type Ledger, ledgerOf, NOT_KEPT } from '../../account/account.js';
import type { Due } from '../../account/due.js';
import { clipNamesIn, isEmptyTake } from '../../account/keep.js';
import { MotionQcError } from '../../base/errors.js';
import { globOfName } from '../../base/globs.js';
import { listed } from '../../base/text.js';
import { atKey } from '../../build/recipe-fault.js';
import type { Remarks } from '../../build/results.js';
import { withClips, withStaged } from '../../build/staged.js';
import { hierarchyFault, planBinding } from '../../edit/bind.js';
import { tidyQuaternions } from '../../edit/quaternions.js';
import type { Clip } from '../../formats/clip.js';
import { isKept, type OpenFile, openClip, openFile } from '../../gate/open.js';
import { type Project, withoutSettings } from '../../gate/project.js';
import { kindOf } from '../../profile/kind.js';
import { describePairing } from '../../retarget/grade.js';
import { faceNodesOf } from '../../retarget/vrm-tables.js';
import { dueAfterEdits } from '../edit/due.js';
import { editClips } from '../edit/edit-clips.js';
import { clipEditsSchema } from '../edit/options.js';
import { planEdits } from '../edit/plan.js';
import { binderOf } from '../pack/pack.js';
import { describeSource, isRefused, retargetOne } from '../retarget/retarget.js';
import { type Input, type ResourceLists, remarksOn } from './assemble.js';
import type { ClipEntry } from './recipe.js';

export interface ClipsJob {
  /** The assembled character, which goes by the body's path and settings. */
  character: { path: string; glb: Uint8Array<ArrayBuffer> };
  source: Input;
  entry: ClipEntry;
}

/** The clips that one file gives, as they play on the assembled character. They still have their own names. */
export interface TakenClips {
  clips: Clip[];
  /** The entries that are due stand for those clips, in order. */
  ledger: Ledger;
  /** Every name by which `keep` knows a clip of the file. */
  available: string[];
  /** Whether they are meant to pose every joint. Retargeted clips are; a packed one may be a layer for the arms. */
  isWholeBody?: boolean;
  remarks: Remarks;
  resources: ResourceLists;
}

/** Why an entry does not take a clip, if it does not. */
function declined(file: OpenFile, clip: Clip, { keep, skipAdditive }: ClipEntry): string | undefined {
  if (keep && !isKept(file, clip, [keep].flat())) return NOT_KEPT;
  if (!keep && isEmptyTake(file.model, clip)) return EMPTY_TAKE;
  return skipAdditive && kindOf(openClip(file, clip).clip).value === 'additive' ? ADDITIVE : undefined;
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
  file: OpenFile,
  body: OpenFile,
  clips: Clip[],
  entry: ClipEntry,
  remarks: Remarks,
): { clip: Clip; due: Due }[] {
  const mapping = describeSource(file, body.character);
  if (isRefused(mapping, entry.minQuality ?? 'good'))
    throw new MotionQcError(
      'SKELETON_MISMATCH',
      `Its skeleton is not the body’s, and the mapping between them is ${mapping.quality}${mapping.missing.length > 0 ? `: one or the other lacks ${listed(mapping.missing)}` : ''}.`,
      'Only humanoids are retargeted. Give either file a "rigMap" in the config, or lower "minQuality".',
    );
  remarks.notes.push(
    `retargeted from ${mapping.families.source} to ${mapping.families.target}; ${describePairing(mapping.quality)}`,
  );
  // Frames that the entry gives by number are the source's own, so all of them are kept until it has chosen.
  const countsFrames = entry.frames !== undefined || typeof planEdits(entry).additive === 'object';
  const options = { ...entry, keepCalibrationFrames: entry.keepCalibrationFrames || countsFrames };
  return clips.map((source) => {
    const { clip, outcome, due } = retargetOne(file, source, body, options);
    remarks.notes.push(...outcome.notes.map((note) => `${source.name}: ${note}`));
    remarks.warnings.push(...outcome.faults.map((fault) => `${source.name}: ${fault}`));
    return { clip: { ...clip, name: source.name }, due };
  });
}

/** Takes an entry's clips from one file: packs or retargets them, and then edits them on the body's rig. */
export function takeClips(whole: Project, { character, source, entry }: ClipsJob): Promise<TakenClips> {
  return atKey(source.key, source.shown, async () => {
    const project = withStaged(withoutSettings(whole, 'mesh', 'skeleton'), [character]);
    const body = await openFile(project, character.path);
    const file = source.path === character.path ? body : await openFile(project, source.path);
    const remarks = remarksOn(source, file.asset);
    const resources = file === body ? {} : { [source.path]: [...file.asset.resources.used] };
    const available = clipNamesIn(file);
    const reasons = new Map(file.model.clips.map((clip) => [clip, declined(file, clip, entry)]));
    const chosen = file.model.clips.filter((clip) => !reasons.get(clip));
    const dues = new Map<Clip, Due>();
    const given = (clips: Clip[], isWholeBody?: boolean): TakenClips => {
      const ledger = ledgerOf(file, (clip) => reasons.get(clip) ?? dues.get(clip));
      return { clips, ledger, available, isWholeBody, remarks, resources };
    };
    if (chosen.length === 0) return given([]);

    // The pose that clips are made additive against may be in a clip that is not kept.
    const needed = Object(planEdits(entry).additive).clip ? file.model.clips : chosen;
    const retargets = needsRetargeting(file, body, entry);
    const isWholeBody = retargets && !planEdits(entry).additive;
    const fitted = retargets
      ? retargetAll(file, body, needed, entry, remarks)
      : needed.map(binderOf(file, body, 'the body', { ...remarks, path: 'the clips', clips: [] }));
    for (const [at, { due }] of fitted.entries()) dues.set(needed[at], due);
    const clips = fitted.map(({ clip }) => (file === body ? clip : tidyQuaternions(clip)));

    // Names are given once all of the entry's files are in.
    const { keep: _, rename: __, ...edits } = clipEditsSchema.strip().parse(entry);
    if (Object.values(edits).every((value) => value === false)) return given(clips, isWholeBody);
    const onBody = { ...withClips(body, clips, source.path), layers: file.layers };
    const keep = needed === chosen ? entry.keep && '**' : chosen.map(({ name }) => globOfName(name));
    const edited = await editClips(project, onBody, { ...edits, keep });
    remarks.notes.push(...edited.clips.flatMap(({ name, steps }) => steps.map((step) => `${name}: ${step}`)));
    for (const place of edited.places) dues.set(needed[place], dueAfterEdits(onBody, place, fitted[place].due, edits));
    return given(
      edited.model.clips.filter((_clip, at) => !reasons.get(needed[edited.places[at]])),
      isWholeBody,
    );
  });
}
