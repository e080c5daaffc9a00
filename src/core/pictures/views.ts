import { DEGREES, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import { restAxesOf } from '../rig/axes.js';
import { bodyOf } from '../rig/body.js';
import { sideOf, words } from '../rig/names.js';
import { sizeOf } from '../rig/size.js';
import { BEARINGS, type CloseUp } from './plan.js';

export interface Front {
  /** Degrees from +Z, anticlockwise from above. */
  bearing: number;
  /** How much the file shows: where its front is, only where its two sides are, or neither. */
  known: 'front' | 'sides' | 'nothing';
}

/** A trunk within this many degrees of the way that it faces at rest is in a stance, and has not turned. */
const STANCE = 50;
/** The cosine of the most that a trunk may tilt and still face some way. */
const UPRIGHT = 0.5;
/** A bearing this near a world axis is taken to be on it, so that the clips of one model share a camera. */
const SNAP = 20;
/** Joints that lie this many body heights apart, over the floor, give a direction. */
const APART = 0.1;

const FORE = /^(head|nose|snout|muzzle|beak|jaw|mouth|face|eye|eyes)$/;
const AFT = /^tail$/;

const bearingOf = ({ x, z }: Vector3): number => Math.atan2(x, z) * DEGREES;
const wrapped = (degrees: number): number => degrees - 360 * Math.round(degrees / 360);

function snapped(bearing: number): number {
  const axis = Math.round(bearing / 90) * 90;
  return Math.abs(bearing - axis) <= SNAP ? axis : bearing;
}

/** Which way the subject faces as the clip starts: an upright humanoid by its trunk, anything else by its joints' names. */
export const frontOf = lazy((clip: SampledClip): Front => {
  const { character, motion } = clip;
  // Frame 0 may be a stray rest pose.
  const frame = Math.min(2 * clip.stride, clip.frames - 1);
  const { forward } = restAxesOf(character);
  // A body that lies has no front in the plane of the floor, though it may still have sides.
  if (forward && !(Math.abs(orientationOf(clip).uprightness[frame]) < UPRIGHT)) {
    const [rest, now] = [bearingOf(forward) || 0, orientationOf(clip).facing[frame] || 0];
    return { bearing: snapped(Math.abs(wrapped(now - rest)) <= STANCE ? rest : now), known: 'front' };
  }

  const { names } = character.model.rig;
  const { joints } = bodyOf(character);
  const middleOf = (isMeant: (name: string) => boolean): Vector3 | undefined => {
    const meant = joints.filter((joint) => isMeant(names[joint]));
    const sum = meant.reduce((total, joint) => total.add(positionAt(motion.worldAt(frame), joint)), new Vector3());
    return meant.length > 0 ? sum.divideScalar(meant.length).setY(0) : undefined;
  };
  const between = (from?: Vector3, to?: Vector3): Vector3 | undefined =>
    from && to && from.distanceTo(to) > APART * sizeOf(character).value ? to.sub(from) : undefined;
  const named = (pattern: RegExp) => middleOf((name) => words(name).some((word) => pattern.test(word)));
  const [left, right] = ['left', 'right'].map((side) => middleOf((name) => sideOf(name) === side));
  const across = between(right, left);
  const ahead = forward ? undefined : between(named(AFT) ?? middleOf(() => true), named(FORE));
  if (!across) return ahead ? { bearing: snapped(bearingOf(ahead)), known: 'front' } : { bearing: 0, known: 'nothing' };
  // Left and right give the axis. Many rigs name them as the viewer sees them, so only a head tells front from back.
  const bearing = bearingOf(across) - 90;
  const isBackwards = ahead && Math.abs(wrapped(bearingOf(ahead) - bearing)) > 90;
  return { bearing: snapped(isBackwards ? bearing + 180 : bearing), known: ahead ? 'front' : 'sides' };
});

/** "+X", or "+X +Z" between two axes. */
function axisAt(bearing: number): string {
  const parts = { X: Math.sin(bearing / DEGREES), Z: Math.cos(bearing / DEGREES) };
  return Object.entries(parts)
    .flatMap(([axis, part]) => (Math.abs(part) > 0.2 ? `${part > 0 ? '+' : '−'}${axis}` : []))
    .join(' ');
}

/** The labels of the two views. They name the subject's front and side only if the file shows where those are. */
export function viewLabels(clip: SampledClip, bearings: CloseUp['bearings'] = BEARINGS): string[] {
  const { bearing, known } = frontOf(clip);
  const from = (round: number): string => `from ${axisAt(bearing + round)}`;
  const quarter = Math.abs(bearings.quarter) < 90 ? 'front quarter' : 'rear quarter';
  return [known === 'front' ? quarter : from(bearings.quarter), known === 'nothing' ? from(bearings.side) : 'side'];
}
