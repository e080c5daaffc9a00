import { highest } from '../base/series.js';
import { hasFloor } from '../profile/subject.js';
import { scaleOf } from '../rig/size.js';
import { GAME_RATE, GAPS, type Jolt, joltsOf, type Measure, type Moment, momentsOf } from './crossfade.js';
import { type OpenState, storedFrame } from './open-set.js';
import { type Playback, playbacksOf } from './playback.js';
import type { Transition } from './state-set.js';

// Which of a transition's jolts show, and what would avoid them.

/** As the options of `transition-pop` describe them. */
export type PopLimits = Record<
  'maxDistance' | 'maxShift' | 'maxDegrees' | 'maxSpeedChange' | 'maxDepth' | 'blockFactor',
  number
>;

/** A jump within this many times the clips' own motion passes for part of it. */
const OVER_OWN_MOTION = 1.25;
/** Seconds, tried in turn for a suggestion. */
const FADES = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1];
/** Seconds. In a quicker fade, a foot is under the floor for too few frames to be seen at the same depth. */
const SLOW_FADE = 0.4;
/** Games choose quick fades to feel responsive. One is worth changing at this many times the limit; a dip, at this many. */
const [PLAIN, DEEP] = [1.75, 1.25];
/** Degrees, and metres at the reference height. Past these a body is turned round, laid down or moved off its spot. */
const FAR = { heading: 110, height: 0.65, position: 0.6 };
const MOST_ENTRIES = 24;
/** Causes before symptoms: a body that is turned also has its limbs elsewhere. */
const PRECEDENCE: Measure[] = [...GAPS, 'velocity', 'floor'];

export interface Pop {
  jolt: Jolt;
  limit: number;
  shows: 'broken' | 'seen' | 'unseen';
}

const framesOf = ({ seconds }: Moment): number => Math.max(seconds * GAME_RATE, 1);

/** No frame of the game shows a mix. */
export const isCut = (moment: Moment): boolean => framesOf(moment) === 1;

/** The eye follows a move that is spread over frames, so a fade may add more in each than a cut does in its one. */
function limitFor({ measure, moment }: Jolt, limits: PopLimits): number {
  const scale = scaleOf(moment.from.clip.character);
  const shift = limits.maxShift * scale * Math.min(framesOf(moment), 2);
  return {
    heading: limits.maxDegrees,
    height: shift,
    position: shift,
    pose: limits.maxDistance * scale * Math.min(framesOf(moment), 3),
    velocity: limits.maxSpeedChange * scale,
    floor: limits.maxDepth * scale * Math.min(Math.max(SLOW_FADE / moment.seconds, 1), 2),
  }[measure];
}

/** Whenever the transition is taken, the whole body is put far from where it was. Arms, a head or a prop have no such place. */
function displaces({ measure, moment }: Jolt, moments: Moment[]): boolean {
  const { character } = moment.from.clip;
  if (measure !== 'heading' && measure !== 'height' && measure !== 'position') return false;
  const far = FAR[measure] * (measure === 'heading' ? 1 : scaleOf(character));
  return hasFloor(character) && moments.every(({ gap }) => gap[measure] > far);
}

function weigh(jolt: Jolt, moments: Moment[], limits: PopLimits, maySnap?: boolean): Pop | undefined {
  const { measure, value, beside, moment } = jolt;
  const limit = limitFor(jolt, limits);
  if (!(value > Math.max(limit, OVER_OWN_MOTION * beside))) return undefined;
  if (measure === 'floor') return { jolt, limit, shows: value > DEEP * limit ? 'seen' : 'unseen' };
  const isPlain = isCut(moment) || value > PLAIN * Math.max(limit, beside);
  if (measure === 'velocity' || !isPlain) return { jolt, limit, shows: isPlain ? 'seen' : 'unseen' };
  if (maySnap && !displaces(jolt, moments)) return { jolt, limit, shows: 'seen' };
  const blocking = limits.blockFactor * limit;
  if (isCut(moment)) return { jolt, limit, shows: value > Math.max(blocking, 1.5 * beside) ? 'broken' : 'seen' };
  // A quick fade is a matter of taste, unless the two clips stand or face apart whenever it is taken.
  const isAlways = measure !== 'pose' && moments.every((own) => own.gap[measure] / framesOf(own) > blocking);
  return { jolt, limit, shows: isAlways ? 'broken' : 'seen' };
}

/** Orders pops by how much they show, then with causes first, then by how far they are past their limit. */
export const badness = ({ jolt, limit, shows }: Pop): number =>
  100 * ['unseen', 'seen', 'broken'].indexOf(shows) -
  10 * PRECEDENCE.indexOf(jolt.measure) +
  Math.min(jolt.value / limit / 10, 9);

/** A transition between two states that can be played. */
export interface Crossing {
  transition: Transition;
  /** The source's members, once for each way that a game may treat their root motion. */
  sources: Playback[][];
  targets: Playback[];
  /** A change of pose at once is a style, so only one that displaces the body is broken. */
  maySnap?: boolean;
}

export function crossingOf(transition: Transition, from: OpenState, to: OpenState): Crossing {
  const versions = from.members.map(playbacksOf);
  const ways = Math.max(...versions.map(({ length }) => length));
  return {
    transition,
    sources: Array.from({ length: ways }, (_, way) => versions.map((own) => own[Math.min(way, own.length - 1)])),
    targets: to.members.map((member) => playbacksOf(member)[0]),
  };
}

/** The worst moment, under the kindest reading of the source's root motion. */
export function popOf(
  { transition, sources, targets, maySnap }: Crossing,
  limits: PopLimits,
  change?: Partial<Transition>,
): Pop | undefined {
  const pops: Pop[] = [];
  for (const playbacks of sources) {
    const moments = momentsOf({ ...transition, ...change }, playbacks, targets);
    const worst = highest(
      joltsOf(moments).flatMap((jolt) => weigh(jolt, moments, limits, maySnap) ?? []),
      badness,
    );
    if (!worst) return undefined;
    pops.push(worst);
  }
  return highest(pops, (pop) => -badness(pop));
}

/** The frame of a single target that is nearest in pose, if entering there is clean. An action must keep most of itself. */
export function cleanEntry(crossing: Crossing, limits: PopLimits): number | undefined {
  const { transition, sources, targets } = crossing;
  const [{ member, clip }] = targets;
  if (targets.length > 1 || typeof transition.entry === 'string' || member.clock.speed < 0) return undefined;
  const last = Math.floor((clip.frames - 1) * (member.clock.loop ? 1 : 0.4));
  const step = Math.ceil(last / (transition.exit === 'any' ? MOST_ENTRIES / 3 : 10 * MOST_ENTRIES)) || 1;
  const frames = Array.from({ length: Math.ceil(last / step) }, (_, at) => storedFrame(member, at * step));
  const widestGap = (entryFrame: number): number =>
    Math.max(...momentsOf({ ...transition, entryFrame }, sources[0], targets).map(({ gap }) => gap.pose + gap.height));
  const entryFrame = highest(frames, (frame) => -widestGap(frame));
  return entryFrame !== undefined && !popOf(crossing, limits, { entryFrame }) ? entryFrame : undefined;
}

/** The shortest of the usual fades, longer than the one that pops, in which nothing jumps. */
export function cleanFade(crossing: Crossing, { jolt, limit }: Pop, limits: PopLimits): number | undefined {
  const { moment, value, beside } = jolt;
  // What a frame adds falls with the fade's length, which rules out the shortest without playing them.
  const least = (value * framesOf(moment)) / (3 * OVER_OWN_MOTION * Math.max(limit, beside) * GAME_RATE);
  const isClean = (crossfade: number): boolean =>
    (popOf(crossing, limits, { crossfade, isShare: false })?.jolt.measure ?? 'floor') === 'floor';
  return FADES.find((seconds) => seconds > Math.max(moment.seconds, least) && isClean(seconds));
}
