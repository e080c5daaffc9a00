import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { mean } from '../base/series.js';
import { mirrorClip } from '../edit/mirror.js';
import type { Clip } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { matrixAt } from '../motion/kinematics.js';
import { restAxesOf } from '../rig/axes.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { referenceOf } from '../rig/reference-pose.js';
import { movedRigidly } from './rigid-move.js';
import type { ClipUse } from './state-set.js';

// What an engine's importer does to a clip before a state plays it.

const UP = new Vector3(0, 1, 0);
/** The cosine of the tilt past which a trunk has no facing to go by. */
const UPRIGHT = 0.7;

/** Degrees by which a clip faces away from the reference pose: at its start, and in a loop without the sway. */
function bearingOf(clip: SampledClip, isLoop?: boolean): number {
  const { forward } = restAxesOf(clip.character);
  const { facing, heading, uprightness } = orientationOf(clip);
  if (!forward || uprightness[0] < UPRIGHT) return 0;
  const last = clip.frames - 1;
  const sway =
    isLoop && last > 0 ? mean(Array.from(heading, (degrees, frame) => degrees - (heading[last] * frame) / last)) : 0;
  return facing[0] + sway - Math.atan2(forward.x, forward.z) * DEGREES;
}

/** The keys as the engine has them: mirrored, started over the character's root, and turned to face ahead. */
export function asImported(character: Character, stored: Clip, use: ClipUse): Clip {
  const keys = use.isMirrored ? mirrorClip(character, stored) : stored;
  const { hips } = bodyOf(character);
  if (hips < 0 || !(use.isCentred || use.facesAhead)) return keys;
  const clip = new SampledClip(character, keys, {});
  const start = new Vector3().fromArray(clip.motion.path(hips));
  const home = new Vector3().setFromMatrixPosition(matrixAt(referenceOf(character).world, hips));
  const offset = use.isCentred ? home.sub(start).setY(0) : new Vector3();
  const turn = new Quaternion().setFromAxisAngle(UP, use.facesAhead ? -bearingOf(clip, use.loop) / DEGREES : 0);
  return movedRigidly(clip, () => ({ turn, pivot: start, offset }));
}
