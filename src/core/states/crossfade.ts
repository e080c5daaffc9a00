import { highest } from '../base/series.js';
import { forwardKinematics } from '../motion/kinematics.js';
import { MATRIX } from '../motion/model.js';
import { floorOf } from '../profile/floor.js';
import { hasFloor } from '../profile/subject.js';
import { bodyOf } from '../rig/body.js';
import { clipTime, lengthOf } from './clock.js';
import { mixPose } from './mix.js';
import type { Member } from './open-set.js';
import { type Gap, gapBetween, type Outline, outlineAt, outlineOf } from './outline.js';
import { contributionOf, drivesTravel, nearestFrame, type Playback, velocityAt } from './playback.js';
import type { Transition } from './state-set.js';

// Plays a transition: both states run on while the weight passes evenly from one to the other. What a frame of the
// fade adds is the gap between the mixes at that frame's weight and at the one before, with both clips held still.

/** Frames a second, of the game. */
export const GAME_RATE = 30;
/** A source that may be left at any moment is tried on this many. */
const MOST_MOMENTS = 32;
/** Of those, the widest gap of each kind is played, and this many more, evenly spaced, for the feet's sake. */
const SPARE_MOMENTS = 3;
/** A longer fade is measured on this many of its frames. */
const MOST_STEPS = 12;
/** Frames of the game before and after a fade whose own motion may hide a jump. */
const MARGIN = 2;

export const GAPS = ['heading', 'height', 'position', 'pose'] as const;
export type Measure = (typeof GAPS)[number] | 'velocity' | 'floor';

/** One way for a transition to go. */
export interface Moment {
  from: Playback;
  to: Playback;
  /** Seconds into each state at which the fade starts, and its length. */
  exit: number;
  entry: number;
  seconds: number;
  /** Between the two clips, half way through it. */
  gap: Gap;
}

/** The most that one frame of a fade does by one measure: world units, degrees, or world units a second. */
export interface Jolt {
  measure: Measure;
  value: number;
  /** The most that the two clips do in a frame by themselves, around then. */
  beside: number;
  joint: number;
  /** Seconds into the fade. */
  time: number;
  moment: Moment;
}

export function fadeSeconds({ crossfade, isShare }: Transition, member: Member): number {
  return isShare ? crossfade * lengthOf(member.clock) : crossfade;
}

function exitsOf(transition: Transition, from: Playback): number[] {
  const length = lengthOf(from.member.clock);
  if (transition.exit === 'end') return [Math.max(length - fadeSeconds(transition, from.member), 0)];
  if (transition.exit !== 'any') return [transition.exit * length];
  const steps = Math.min(from.clip.frames - 1, MOST_MOMENTS);
  return Array.from({ length: steps + 1 }, (_, step) => (length * step) / (steps || 1));
}

function entryOf({ entry = 0, entryFrame }: Transition, from: Playback, to: Playback, exit: number): number {
  const { clock, use } = to.member;
  if (entry === 'phase') return ((exit / (lengthOf(from.member.clock) || 1)) % 1) * lengthOf(clock);
  if (entry === 'time') return clipTime(from.member.clock, exit) / (Math.abs(clock.speed) || 1);
  if (entryFrame === undefined) return entry * lengthOf(clock);
  const share = (entryFrame - (use.range?.[0] ?? 0)) / (to.clip.frames - 1 || 1);
  return ((clock.speed < 0 ? 1 - share : share) - clock.offset) * lengthOf(clock);
}

const outlineNear = (playback: Playback, seconds: number): Outline =>
  outlineAt(playback.clip, nearestFrame(playback, seconds));

/**
 * A blend may be at any of its members when it is left or entered. From one blend into another, the same speed and
 * direction drive both, so each member is taken to lead to the one that is most like it.
 */
export function momentsOf(transition: Transition, sources: Playback[], targets: Playback[]): Moment[] {
  return sources.flatMap((from) => {
    const seconds = fadeSeconds(transition, from.member);
    return exitsOf(transition, from).flatMap((exit) => {
      const moments = targets.map((to) => {
        const entry = entryOf(transition, from, to, exit);
        const [a, b] = [outlineNear(from, exit + seconds / 2), outlineNear(to, entry + seconds / 2)];
        return { from, to, exit, entry, seconds, gap: gapBetween(from.clip.character, a, b) };
      });
      return sources.length > 1 ? (highest(moments, ({ gap }) => -gap.pose - gap.height) ?? []) : moments;
    });
  });
}

/** The local pose `time` seconds into a fade, with the target at `weight`. */
export function fadePose({ from, to, exit, entry }: Moment, time: number, weight: number): Float64Array {
  const parts = [contributionOf(from, exit + time, 1 - weight), contributionOf(to, entry + time, weight)];
  return mixPose(from.clip.character.model.rig, parts);
}

function fadeOutline(moment: Moment, time: number, weight: number): Outline {
  const { character } = moment.from.clip;
  const { parents } = character.model.rig;
  const world = forwardKinematics(parents, fadePose(moment, time, weight), new Float64Array(parents.length * MATRIX));
  return outlineOf(character, world);
}

/** What each clip does by itself in one frame of the game, over and around a fade. */
function ownSteps({ from, to, exit, entry, seconds }: Moment): Gap[] {
  const frames = Math.min(Math.ceil(seconds * GAME_RATE), MOST_STEPS) + MARGIN;
  const steps = (playback: Playback, start: number): Gap[] =>
    Array.from({ length: frames }, (_, at) => {
      const [before, after] = [at, at + 1].map((frame) => outlineNear(playback, start + frame / GAME_RATE));
      return gapBetween(playback.clip.character, before, after);
    });
  return [...steps(from, exit - MARGIN / GAME_RATE), ...steps(to, entry)];
}

function velocityJolt(moment: Moment, frames: number): Jolt {
  const { from, to, exit, entry, seconds } = moment;
  // Between clips in place, the game's code sets the pace.
  const overGround = drivesTravel(from) || drivesTravel(to);
  const time = seconds / 2;
  const change = velocityAt(from, exit + time, overGround).distanceTo(velocityAt(to, entry + time, overGround));
  return {
    measure: 'velocity',
    value: change / frames,
    beside: 0,
    joint: bodyOf(from.clip.character).hips,
    time,
    moment,
  };
}

/** How much further under the floor a mix is than either of its clips. */
function floorJolt(moment: Moment, mixed: Outline, time: number): Jolt {
  const { from, to, exit, entry } = moment;
  const own = [outlineNear(from, exit + time).sole, outlineNear(to, entry + time).sole];
  const depth =
    hasFloor(from.clip.character) && mixed.foot >= 0
      ? Math.min(floorOf(from.member.clip).value, ...own) - mixed.sole
      : 0;
  return { measure: 'floor', value: Math.max(depth, 0), beside: 0, joint: mixed.foot, time, moment };
}

function play(moment: Moment): Jolt[] {
  const { character } = moment.from.clip;
  const frames = Math.max(moment.seconds * GAME_RATE, 1);
  const count = Math.min(Math.ceil(frames - 1e-6), MOST_STEPS);
  const own = ownSteps(moment);
  const steps = Array.from({ length: count }, (_, at) => {
    const weight = (at + 1) / count;
    const time = weight * moment.seconds;
    const mixed = fadeOutline(moment, time, weight);
    return {
      time,
      mixed,
      gap: gapBetween(character, fadeOutline(moment, time, Math.max(weight - 1 / frames, 0)), mixed),
    };
  });
  const gaps = GAPS.map((measure): Jolt => {
    const { time, gap } = highest(steps, (step) => step.gap[measure]) ?? steps[0];
    const joint = measure === 'pose' ? gap.joint : bodyOf(character).hips;
    return { measure, value: gap[measure], beside: Math.max(...own.map((step) => step[measure])), joint, time, moment };
  });
  const dips = steps.slice(0, -1).map(({ mixed, time }) => floorJolt(moment, mixed, time));
  return [...gaps, velocityJolt(moment, frames), ...dips];
}

/** Plays the moments that are likely to be the worst. */
export function joltsOf(moments: Moment[]): Jolt[] {
  const widest = GAPS.flatMap((measure) => highest(moments, ({ gap }) => gap[measure]) ?? []);
  const fastest = highest(moments, (moment) => velocityJolt(moment, 1).value) ?? [];
  const spare = Array.from(
    { length: SPARE_MOMENTS },
    (_, at) => moments[Math.floor((at * moments.length) / SPARE_MOMENTS)],
  );
  return [...new Set([widest, fastest, spare].flat())].flatMap(play);
}
