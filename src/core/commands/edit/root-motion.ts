import { DEGREES, Vector3 } from '../../base/algebra.js';
import { MotionQcError } from '../../base/errors.js';
import { tidy } from '../../base/series.js';
import { degrees, length, listed, rounded } from '../../base/text.js';
import { AXES, type Axis } from '../../edit/course.js';
import { extractRootMotion } from '../../edit/extractor.js';
import { rootJointOf } from '../../edit/root-joint.js';
import {
  addRootMotion,
  axesOnHips,
  carrierOf,
  hasPlace,
  IN_PLACE,
  impliedVelocity,
  moveToHips,
  moveToRoot,
  removeRootMotion,
} from '../../edit/root-motion.js';
import type { Sample } from '../../edit/sample.js';
import type { Clip } from '../../formats/clip.js';
import { withNotes } from '../../formats/notes.js';
import { orientationOf } from '../../measure/heading.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { lineage } from '../../motion/model.js';
import { travelOf } from '../../profile/travel.js';
import { bodyOf } from '../../rig/body.js';
import type { Draft } from './draft.js';
import type { EditPlan } from './plan.js';

/** The new keys and what was done; or no keys, and why. */
type Action = (clip: SampledClip, axes: Axis[], sample: Sample) => { keys?: Clip; step: string };

const VRMA_HIPS = 'the only joint that a VRMA’s player moves';

/** How far the hips go, and by how many degrees the body turns. */
function journeyOf(clip: SampledClip): { way: Vector3; turn: number } {
  const path = clip.motion.path(bodyOf(clip.character).hips);
  const way = new Vector3().fromArray(path, path.length - 3).sub(new Vector3().fromArray(path));
  return { way, turn: orientationOf(clip).heading[clip.frames - 1] };
}

function describeJourney(way: Vector3, turn: number, seconds: number): string {
  const travel = `${length(way.length())} of travel (${rounded(way.length() / seconds)} m/s)`;
  return Math.abs(turn) < 1 ? travel : `${travel} and ${degrees(Math.abs(turn))} of turn`;
}

/** Names what was moved with the body, though it is no part of its skeleton. */
function describeProps(clip: SampledClip, keys: Clip): string {
  const { rig } = clip.character.model;
  const own = [...rig.joints, ...lineage(rig, bodyOf(clip.character).hips)];
  const props = keys.tracks.filter((track) => !clip.motion.clip.tracks.includes(track) && !own.includes(track.node));
  const names = [...new Set(props.map(({ node }) => clip.jointName(node)))];
  return names.length > 0 ? `, and took along ${listed(names)}` : '';
}

const remove: Action = (clip, axes, sample) => {
  const keys = removeRootMotion(clip, { ...IN_PLACE, axes }, sample);
  if (keys === clip.motion.clip) return { step: `has no root motion to remove along ${axes.join(', ')}` };
  const [old, now] = [journeyOf(clip), journeyOf(sample(keys))];
  const way = old.way.sub(now.way);
  const speed = tidy(Math.hypot(way.x, way.z) / keys.duration);
  return {
    keys: travelOf(clip).value === 'travelling' && speed > 0 ? withNotes(keys, { version: 1, speed }) : keys,
    step: `removed ${describeJourney(way, old.turn - now.turn, keys.duration)}${describeProps(clip, keys)}`,
  };
};

function describeCarried(clip: SampledClip, root: number): string {
  const found = extractRootMotion(clip, { root, axes: AXES, reference: 'start' });
  const { offset, yaw } = found?.at(clip.frames - 1) ?? { offset: new Vector3(), yaw: 0 };
  return describeJourney(offset, yaw * DEGREES, clip.motion.clip.duration);
}

/** A VRMA's player would ignore travel on any other node. */
function ontoHips(clip: SampledClip, sample: Sample): ReturnType<Action> | undefined {
  const carrier = clip.character.model.rig.isVrma ? carrierOf(clip) : undefined;
  if (carrier === undefined) return undefined;
  const moved = `moved ${describeCarried(clip, carrier)} from ${clip.jointName(carrier)} to the hips`;
  return { keys: moveToHips(clip, sample).motion.clip, step: `${moved}, ${VRMA_HIPS}` };
}

const extract: Action = (clip, axes, sample) => {
  const none = { step: `has no root motion to extract along ${axes.join(', ')}` };
  if (clip.character.model.rig.isVrma)
    return (
      ontoHips(clip, sample) ??
      (axesOnHips(clip, axes).length > 0 ? { step: `keeps its travel on the hips, ${VRMA_HIPS}` } : none)
    );
  const [keys, root] = [moveToRoot(clip, axes), rootJointOf(clip.character)];
  if (keys !== clip.motion.clip && root !== undefined)
    return { keys, step: `${clip.jointName(root)} now carries ${describeCarried(sample(keys), root)}` };
  const carrier = carrierOf(clip, axes);
  return carrier === undefined
    ? none
    : { step: `${clip.jointName(carrier)} already carries ${describeCarried(clip, carrier)}` };
};

const add: Action = (clip, axes, sample) => {
  if (travelOf(clip).value === 'travelling') return ontoHips(clip, sample) ?? { step: 'travels already' };
  const velocity = impliedVelocity(clip);
  if (!velocity) return { step: 'has no feet that step in one direction' };
  velocity.multiply(new Vector3(Number(axes.includes('x')), 0, Number(axes.includes('z'))));
  if (velocity.length() < 1e-6) return { step: `does not step along ${axes.join(', ')}` };
  return { keys: addRootMotion(clip, velocity), step: `added travel at ${rounded(velocity.length())} m/s` };
};

const ACTIONS = { remove, extract, add };

/** Returns whether there was anything to do. */
function author(draft: Draft, action: Action, axes: Axis[]): boolean {
  const start = draft.keys;
  for (const character of draft.characters) {
    const sample = draft.samplerOn(character);
    const clip = character === draft.characters[0] ? draft.clip : sample(draft.keys);
    const { keys, step } = hasPlace(clip)
      ? action(clip, axes, sample)
      : { keys: undefined, step: 'has no place on the floor, and so no root motion' };
    if (keys) draft.update(keys);
    draft.note(step);
  }
  return draft.keys !== start;
}

/** Whether a clip has root motion to extract, and its rig no root joint to take it. */
export function lacksRoot(drafts: Draft[], { rootMotion, axes }: EditPlan): boolean {
  if (rootMotion !== 'extract') return false;
  return drafts.some((draft) =>
    draft.characters.some((character) => {
      if (character.model.rig.isVrma || rootJointOf(character) !== undefined) return false;
      const clip = draft.samplerOn(character)(draft.keys);
      return hasPlace(clip) && axesOnHips(clip, axes).length > 0;
    }),
  );
}

/** A clip with nothing to remove or extract is as it was asked to be. It is an error if travel can be added to none. */
export function authorRootMotion(drafts: Draft[], { rootMotion, axes }: EditPlan): void {
  if (!rootMotion) return;
  const changed = drafts.filter((draft) => author(draft, ACTIONS[rootMotion], axes));
  if (rootMotion !== 'add' || changed.length > 0) return;
  const reasons = drafts.map(({ outcome }) => `"${outcome.source}" ${outcome.steps.at(-1)}`);
  throw new MotionQcError(
    'EDIT_IMPOSSIBLE',
    `No travel can be added: ${listed(reasons, 3)}.`,
    'Give a walk or a run that plays in place.',
  );
}
