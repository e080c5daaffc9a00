import { lazy } from '../base/lazy.js';
import { jointAnglesOf } from '../measure/joint-angles.js';
import { sweepOf } from '../measure/oscillation.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Character } from '../rig/character.js';
import { hasHumanBuild, limbsOf } from '../rig/limbs.js';
import { words } from '../rig/names.js';
import { nameOf } from './clip-name.js';
import { subjectOf } from './subject.js';

/** What a clip's name, or the config, says that the body does. The motion is not consulted: it is held against this. */
export interface Claim {
  /** `gait` is on foot, `standing` is any other use of the feet, and `off-feet` is lying, swimming and the like. */
  stance: 'gait' | 'standing' | 'off-feet' | 'unknown';
  /** What said so, to be quoted: `named "walk"`. */
  source: string;
  /** The name's words, in lower case. */
  words: string[];
}

const GAIT = /^(walk|run|jog|sprint|strafe|sneak|trot|gallop|canter|march|limp|stroll|strut|shambl)/;
const STANDING = /^(stand|danc|talk|wav[ei]|cheer|punch|kick|attack|slash|throw|shoot|jump|turn|crouch|clap)/;
const OFF_FEET =
  /^(swim|tread|(under)?water$|fly|flight|flap|glid|div[ei]|climb|wall|ceiling|hang|ladder|rope|float|hover|fall|slid|floor|ground|down(ed)?$|bed$|plank|pushup|situp|handstand|break|injur|wound|uncon|getup|standup)/;

export const claimOf = lazy((clip: SampledClip): Claim => {
  const name = nameOf(clip);
  const parts = words(name.text.replace(/(push|sit|get|stand)(ting|ing)?[ _-]?up/gi, ' $1up '));
  const claim = (stance: Claim['stance'], source: string): Claim => ({ stance, source, words: parts });
  const gait = GAIT.test(name.gait ?? '') ? name.gait : undefined;
  const { support } = clip.facts;
  if (support && !(gait && support === 'grounded'))
    return claim(support === 'grounded' ? 'standing' : 'off-feet', `declared "${support}"`);
  const offFeet = support ? undefined : (name.lying ?? parts.find((word) => OFF_FEET.test(word)));
  if (offFeet) return claim('off-feet', `named "${offFeet}"`);
  if (gait) return claim('gait', `named "${gait}"`);
  const standing = name.seated ? undefined : (name.idle ?? parts.find((word) => STANDING.test(word)));
  return standing ? claim('standing', `named "${standing}"`) : claim('unknown', `named "${name.text}"`);
});

/** Degrees that each thigh sweeps in even a slow walk. */
const LEAST_STRIDE = 25;
/** The correlation of the two hips' flexion, which is near -1 when the legs take turns. */
const IN_TURN = -0.6;

/** Whether a humanoid's legs stride in turn, whatever the clip is called and whichever way up it is. */
export const stridesInTurn = lazy((clip: SampledClip): boolean => {
  const legs = limbsOf(clip.character).filter(({ kind }) => kind === 'leg');
  if (!hasHumanBuild(clip.character) || legs.some(({ chain }) => sweepOf(clip, chain[0]).degrees < LEAST_STRIDE))
    return false;
  const [left, right] = jointAnglesOf(clip)
    .filter(({ joint }) => joint.kind === 'hip')
    .map(({ flexion }) => flexion);
  const covariance = (a: Float32Array, b: Float32Array): number => {
    let [sumA, sumB, product] = [0, 0, 0];
    for (let at = 0; at < a.length; at++) {
      sumA += a[at];
      sumB += b[at];
      product += a[at] * b[at];
    }
    return product - (sumA * sumB) / a.length;
  };
  return covariance(left, right) < IN_TURN * Math.sqrt(covariance(left, left) * covariance(right, right));
});

/** Why anatomy does not hold for a subject that is surely no whole body. */
export function partOnly(character: Character): string | undefined {
  const { value, sure } = subjectOf(character);
  return ['arms', 'head', 'prop'].includes(value) && sure !== false
    ? `the subject (${value}) is not a whole body`
    : undefined;
}

/** With fewer clips, a file is no library. */
const LEAST_LIBRARY = 4;

/**
 * Whether the clip is a deed among gaits or idles. A fault of the rig or the skin shows in those too, and fails the file
 * there; what shows only in a deed is an animator pushing a pose.
 */
export function isDeedInLibrary(clip: SampledClip): boolean {
  const isEveryday = (own: SampledClip): boolean =>
    claimOf(own).stance === 'gait' || (claimOf(own).stance === 'standing' && nameOf(own).idle !== undefined);
  return clip.character.model.clips.length >= LEAST_LIBRARY && !isEveryday(clip) && clip.siblings().some(isEveryday);
}
