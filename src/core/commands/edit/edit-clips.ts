import { clipMoves, clipNamesIn, isEmptyTake, requireMatches } from '../../account/keep.js';
import { MotionQcError } from '../../base/errors.js';
import type { FrameRange } from '../../base/series.js';
import { listed } from '../../base/text.js';
import { type BasePose, makeAdditive } from '../../edit/additive.js';
import { anchorEvents } from '../../edit/events.js';
import { addRootJoint, rootJointOf } from '../../edit/root-joint.js';
import type { Asset } from '../../formats/asset.js';
import type { Clip } from '../../formats/clip.js';
import { judgeClip } from '../../gate/judge.js';
import { isKept, movedBy, type OpenFile, openAsset, openBytes, openClip } from '../../gate/open.js';
import { type Project, withoutSettings } from '../../gate/project.js';
import { firstBrokenKey } from '../../measure/keys.js';
import type { Model } from '../../motion/model.js';
import { bodyOf } from '../../rig/body.js';
import { Draft } from './draft.js';
import { findLoop, isSingleAction } from './loop.js';
import { offset, offsetKeys, requireJoints } from './offset.js';
import type { ClipEdits } from './options.js';
import { type EditPlan, planEdits } from './plan.js';
import type { EditedClip } from './result.js';
import { authorRootMotion, lacksRoot } from './root-motion.js';
import { cut, mirror, requireFrame, retime, smooth } from './steps.js';

export interface EditedFile {
  /** The file's own, unless a root joint was added. */
  asset: Asset;
  /** It holds the kept clips, edited, and no others. */
  model: Model;
  clips: EditedClip[];
  /** For each of those, its place among the file's clips. */
  places: number[];
}

/** The file, with a root joint above each of its characters that has none. */
export async function withRootJoint(project: Project, source: OpenFile): Promise<OpenFile> {
  let file = source;
  if (file.model.rig.isVrma) return file;
  for (let at = 0; at <= source.others.length; at++) {
    const character = [file.character, ...file.others][at];
    if (!character || bodyOf(character).hips < 0 || rootJointOf(character) !== undefined) continue;
    const glb = await addRootJoint(file.asset, file.model, character);
    file = await openBytes(withoutSettings(project, 'mesh'), glb, file.asset.path);
  }
  return file;
}

/** The clips that a flag's globs name. */
function clipsNamed(file: OpenFile, globs: string[], flag: string, among = file.model.clips): Clip[] {
  requireMatches(globs, clipNamesIn(file, among), flag);
  const clips = among.filter((clip) => isKept(file, clip, globs));
  if (clips.length > 0) return clips;
  throw new MotionQcError('USAGE', `${flag} "${globs.join('", "')}" leaves no clip.`, 'Exclude fewer.');
}

function chooseClips(file: OpenFile, { keep, frames, findLoop: loops }: EditPlan): Clip[] {
  const { clips } = file.model;
  if (clips.length === 0)
    throw new MotionQcError(
      'EDIT_IMPOSSIBLE',
      `${file.asset.path} has no clip to edit.`,
      'Give a file that holds animation.',
    );
  if (keep) return clipsNamed(file, keep, '--keep');
  // Mixamo keeps the upload's empty take beside the real one, and it has no frames to cut.
  return (frames || loops) && clips.length === 2 ? clips.filter((clip) => !isEmptyTake(file.model, clip)) : clips;
}

function newNames(file: OpenFile, clips: Clip[], { rename }: EditPlan): string[] {
  const renamed = new Map(
    rename.flatMap(([old, name]) => clipsNamed(file, [old], '--rename', clips).map((clip) => [clip, name])),
  );
  const names = clips.map((clip) => renamed.get(clip) ?? clip.name);
  for (const name of renamed.values()) {
    const rivals = clips.filter((_, at) => names[at] === name).map((clip) => `"${clip.name}"`);
    if (rivals.length > 1)
      throw new MotionQcError(
        'USAGE',
        `--rename would call ${listed(rivals)} all "${name}".`,
        'Give each clip a name of its own, or choose one with --keep.',
      );
  }
  return names;
}

function openDraft(file: OpenFile, keys: Clip): Draft {
  if (firstBrokenKey(keys))
    throw new MotionQcError(
      'EDIT_IMPOSSIBLE',
      `Clip "${keys.name}" has a key that is not a finite number.`,
      'Repair it first with "motionqc fix".',
    );
  const { clip, settings } = openClip(file, keys);
  const draft = new Draft(movedBy(file, keys), clip);
  draft.update(anchorEvents(draft.keys, clip, settings.events));
  return draft;
}

/** Beside clips that move, a pose that is too short for the range stays as it is. */
function cutAll(drafts: Draft[], frames: FrameRange): void {
  const anyMoves = drafts.some(({ keys }) => clipMoves(keys));
  for (const draft of drafts) {
    const isShort = frames.some((frame) => frame >= draft.clip.frames && frame < Infinity);
    if (anyMoves && isShort && !clipMoves(draft.keys)) draft.note('not cut: it holds one pose');
    else cut(draft, frames);
  }
}

/** Of several clips, those with no loop stay as they are. It is an error if none has one. */
function findLoops({ rules }: Project, file: OpenFile, drafts: Draft[], sources: Clip[]): void {
  const moving = drafts.filter(({ keys }) => clipMoves(keys)).length;
  const failures = drafts.flatMap((draft, at) => {
    if (moving > 0 && !clipMoves(draft.keys)) {
      draft.note('not searched for a loop: it holds one pose');
      return [];
    }
    if (moving > 1 && isSingleAction(draft)) {
      draft.note('not searched for a loop: its name says that it plays once');
      return [];
    }
    const { settings } = openClip(file, sources[at]);
    const failure = findLoop(draft, (clip) => {
      const { findings } = judgeClip(clip, rules, settings);
      return findings.filter(({ severity }) => severity === 'error').length;
    });
    if (failure) draft.note('has no good loop, and keeps all of its frames');
    return failure ?? [];
  });
  if (drafts.some(({ outcome }) => outcome.loop)) return;
  const named = 'Every clip is named for an action that plays once, so none was searched for a loop.';
  throw failures[0] ?? new MotionQcError('NO_LOOP', named, 'Choose one with --keep to search it all the same.');
}

function subtractPose(file: OpenFile, draft: Draft, pose: NonNullable<EditPlan['additive']>, plan: EditPlan): void {
  let [base, words]: [BasePose, string] = [undefined, 'the rest pose'];
  if (pose !== 'rest') {
    const clip =
      pose.clip === undefined ? draft.clip : openClip(file, clipsNamed(file, [pose.clip], '--additive')[0]).clip;
    requireFrame(clip, pose.frame, '--additive');
    // The game plays the difference over a base that has the same offsets.
    const keys = clip === draft.clip ? draft.keys : offsetKeys(draft.characters, clip.motion.clip, plan);
    base = { clip: keys, time: clip.motion.timeline.times[pose.frame] };
    words = `frame ${pose.frame} of ${keys.name}`;
  }
  draft.outcome.kind = 'additive';
  draft.update(makeAdditive(file.model, draft.keys, base), `made additive against ${words}`);
}

/** Applies the edits to a file's clips, in their fixed order. */
export async function editClips(
  project: Project,
  source: OpenFile,
  edits: ClipEdits,
  addsRoot = false,
): Promise<EditedFile> {
  const plan = planEdits(edits);
  // A lent mesh is for judging. Edits are made on the file's own nodes.
  const isLent = source.body !== source.asset;
  const own = isLent ? await openAsset(withoutSettings(project, 'mesh'), source.asset) : source;
  const file = addsRoot ? await withRootJoint(project, own) : own;
  const sources = chooseClips(file, plan);
  const names = newNames(file, sources, plan);
  const drafts = sources.map((keys) => openDraft(file, keys));

  if (plan.frames) cutAll(drafts, plan.frames);
  requireJoints(drafts, plan);
  for (const draft of drafts) offset(draft, plan);
  if (plan.findLoop) findLoops(project, file, drafts, sources);
  for (const draft of drafts) {
    if (plan.smooth) smooth(draft);
    if (plan.mirror) mirror(draft, file.others.length === 0);
    retime(draft, plan);
  }
  // Only the edited clips show whether there is travel for a root joint to carry, and adding one renumbers the nodes.
  if (!addsRoot && lacksRoot(drafts, plan)) return editClips(project, source, edits, true);
  authorRootMotion(drafts, plan);
  for (const [at, draft] of drafts.entries()) {
    if (plan.additive) subtractPose(file, draft, plan.additive, plan);
    draft.outcome.name = names[at];
    if (names[at] !== draft.keys.name)
      draft.update({ ...draft.keys, name: names[at] }, `renamed from ${draft.keys.name}`);
  }
  const places = new Map(file.model.clips.map((clip, at) => [clip, at]));
  return {
    asset: file.asset,
    model: { ...file.model, clips: drafts.map(({ keys }) => keys) },
    clips: drafts.map(({ outcome }) => outcome),
    places: sources.map((clip) => places.get(clip) as number),
  };
}
