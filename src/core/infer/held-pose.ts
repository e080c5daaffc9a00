import { DEGREES } from '../base/algebra.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { quaternionAngle } from '../motion/interpolate.js';
import { POSE } from '../motion/model.js';
import { words } from '../rig/names.js';
import { nameOf } from './clip-name.js';
import { isSingleStep } from './kind.js';

/** Seconds. A longer still clip was meant to move. */
const LONGEST_POSE = 0.5;
/** Degrees within which a joint is in its rest pose. */
const AT_REST = 5;
/** Deeds that no single pose shows. */
const NEEDS_MOTION = /^(attack|punch|kick|slash|stab|chop|slice|throw|reload|danc|wav|cheer|roll)/;

/** A gait's lean is a pose, which the game lays over the gait. */
const LEAN = /^(lean|tilt|bank)/;

/** Whether a still clip that is named as a deed is a pose for the game to blend to. A failed export stays at rest. */
export function isHeldPose(clip: SampledClip): boolean {
  const { motion, facts } = clip;
  const { text, gait, action = '', lying } = nameOf(clip);
  const mustStep = gait && !words(text).some((word) => LEAN.test(word));
  if (facts.kind || mustStep || NEEDS_MOTION.test(action) || motion.clip.duration > LONGEST_POSE) return false;
  const leavesRest = motion.channels.some(
    ({ node, path, values }) =>
      path === 'rotation' && quaternionAngle(values, 0, motion.model.rig.rest, node * POSE + 3) * DEGREES > AT_REST,
  );
  // A single frame of a death is the corpse.
  return leavesRest || (isSingleStep(clip) && lying !== undefined);
}
