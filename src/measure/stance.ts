import { lazy } from '../base/lazy.js';
import { restPosition } from '../motion/kinematics.js';
import { isHumanoid } from '../rig/roles.js';
import { bodyOf, sizeOf } from './body.js';
import { footTracksOf } from './contacts.js';
import { orientationOf } from './heading.js';
import { lowestOf } from './lowest.js';
import { median, shareWhere } from './series.js';
import { declared, type Inference, type Performance, type Support } from './subject.js';

/** Per frame, 1 if the body is on its feet in posture, wherever the floor may be: trunk up, hips high, a foot lowest. */
export const standingOf = lazy((clip: Performance): Uint8Array => {
  const { character, motion, frames } = clip;
  const { hips, bounds } = bodyOf(character);
  const { heights } = lowestOf(clip);
  const { uprightness } = orientationOf(clip);
  const feet = footTracksOf(clip);
  const near = 0.05 * sizeOf(character).value;
  const carrier = character.roles.joints.get('leftUpperLeg') ?? hips;
  const hipHeight = carrier < 0 ? 0 : restPosition(character.model.rig, carrier).y - bounds.min[1];
  const path = carrier < 0 ? undefined : motion.path(carrier);
  return new Uint8Array(frames).map((_, frame) => {
    if (uprightness[frame] < (isHumanoid(character.roles) ? 0.35 : 0.8)) return 0;
    return Number(
      feet.length === 0 ||
        !path ||
        (feet.some((foot) => foot.heights[frame] < heights[frame] + near) &&
          path[frame * 3 + 1] - heights[frame] >= 0.4 * hipHeight),
    );
  });
});

export const supportOf = lazy((clip: Performance): Inference<Support> => {
  if (clip.facts.support) return declared(clip.facts.support);
  const { name, frames } = clip;
  // Whatever hovers also bobs. Feet that hold one height are standing, whatever the name says.
  const { heights } = lowestOf(clip);
  const level = median(heights);
  const holdsHeight =
    shareWhere(frames, (frame) => Math.abs(heights[frame] - level) < 0.003 * sizeOf(clip.character).value) > 0.6;
  const contradicted =
    /^(hover|float)/.test(name.airborne ?? '') && (holdsHeight || /^(walk|run|jog)/.test(name.gait ?? ''));
  if (name.airborne && !contradicted) return { value: 'airborne', evidence: `the name says "${name.airborne}"` };
  const standing = standingOf(clip);
  const share = shareWhere(frames, (frame) => standing[frame] === 1);
  const evidence = `on its feet in ${Math.round(share * 100)}% of frames`;
  if (name.lying) return { value: 'lying', evidence: `the name says "${name.lying}"; ${evidence}` };
  return { value: share < 0.5 ? 'lying' : 'grounded', evidence };
});

/** World height of the floor: 0, unless the model is plainly built around its middle and performs there. */
export const floorOf = lazy((clip: Performance): Inference<number> => {
  if (clip.facts.floor !== undefined) return declared(clip.facts.floor);
  const sole = bodyOf(clip.character).bounds.min[1];
  if (sole < -0.35 * sizeOf(clip.character).value) {
    const usual = median(lowestOf(clip).heights);
    if (Math.abs(usual - sole) < Math.abs(usual))
      return { value: sole, evidence: 'the model is built around its middle, so its lowest point at rest' };
  }
  return { value: 0, evidence: 'the origin, where glTF puts the floor' };
});
