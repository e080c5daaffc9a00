import { DEGREES, Vector3 } from '../base/algebra.js';
import { MotionQcError } from '../base/errors.js';
import { tidy } from '../base/series.js';
import { degrees, length, listed, rounded } from '../base/text.js';
import { type Axis, courseAt, rootCourse } from '../edit/course.js';
import { rootJointOf } from '../edit/root-joint.js';
import { addRootMotion, extractRootMotion, impliedVelocity, removeRootMotion } from '../edit/root-motion.js';
import type { Sample } from '../edit/sample.js';
import type { Clip } from '../formats/clip.js';
import { withNotes } from '../formats/notes.js';
import { kindOf } from '../infer/kind.js';
import { travelOf } from '../infer/travel.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import type { Draft } from './edit-draft.js';
import type { EditPlan } from './edit-options.js';

/** The new keys and what was done; or no keys, and why. */
type Action = (clip: SampledClip, axes: Axis[], sample: Sample) => { keys?: Clip; step: string };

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

const remove: Action = (clip, axes, sample) => {
  const keys = removeRootMotion(clip, axes, sample);
  if (keys === clip.motion.clip) return { step: `has no root motion to remove along ${axes.join(', ')}` };
  const [old, now] = [journeyOf(clip), journeyOf(sample(keys))];
  const way = old.way.sub(now.way);
  const speed = tidy(Math.hypot(way.x, way.z) / keys.duration);
  return {
    keys: travelOf(clip).value === 'travelling' && speed > 0 ? withNotes(keys, { version: 1, speed }) : keys,
    step: `removed ${describeJourney(way, old.turn - now.turn, keys.duration)}`,
  };
};

const extract: Action = (clip, axes, sample) => {
  const keys = extractRootMotion(clip, axes);
  const root = rootJointOf(clip.character);
  if (keys === clip.motion.clip || root === undefined)
    return { step: `has no root motion to extract from the hips along ${axes.join(', ')}` };
  const { offset, yaw } = courseAt(rootCourse(sample(keys), root), clip.frames - 1);
  return { keys, step: `${clip.jointName(root)} now carries ${describeJourney(offset, yaw * DEGREES, keys.duration)}` };
};

const add: Action = (clip, axes) => {
  if (travelOf(clip).value === 'travelling') return { step: 'travels already' };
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
    const hasPlace = bodyOf(character).hips >= 0 && kindOf(clip).value !== 'additive';
    const { keys, step } = hasPlace
      ? action(clip, axes, sample)
      : { keys: undefined, step: 'has no place on the floor, and so no root motion' };
    if (keys) draft.update(keys);
    draft.note(step);
  }
  return draft.keys !== start;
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
