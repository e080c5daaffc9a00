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
import { outlineAt, outlineOf } from './outline.js';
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

/** Per frame, how far its lowest foot is over the floor. A loop keeps its bounce, and is measured at its lowest. */
function clearancesOf(clip: SampledClip, isLoop?: boolean): number[] {
  const floor = outlineOf(clip.character, referenceOf(clip.character).world).sole;
  if (!Number.isFinite(floor)) return [];
  const heights = Array.from({ length: clip.frames }, (_, frame) => outlineAt(clip, frame).sole - floor);
  return isLoop ? heights.fill(heights.reduce((lowest, height) => Math.min(lowest, height))) : heights;
}

/** The keys as the engine has them: mirrored, stood on the character's root, and turned to face ahead. */
export function asImported(character: Character, stored: Clip, use: ClipUse): Clip {
  const keys = use.isMirrored ? mirrorClip(character, stored) : stored;
  const { hips } = bodyOf(character);
  if (hips < 0 || !(use.isCentred || use.isGrounded || use.facesAhead)) return keys;
  const clip = new SampledClip(character, keys, {});
  const start = new Vector3().fromArray(clip.motion.path(hips));
  const home = new Vector3().setFromMatrixPosition(matrixAt(referenceOf(character).world, hips));
  const { x, z } = use.isCentred ? home.sub(start) : new Vector3();
  const clearances = use.isGrounded ? clearancesOf(clip, use.loop) : [];
  const turn = new Quaternion().setFromAxisAngle(UP, use.facesAhead ? -bearingOf(clip, use.loop) / DEGREES : 0);
  return movedRigidly(clip, (frame) => ({ turn, pivot: start, offset: new Vector3(x, -(clearances[frame] ?? 0), z) }));
}
