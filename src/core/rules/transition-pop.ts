import * as z from 'zod';
import { matchesName } from '../base/globs.js';
import { highest } from '../base/series.js';
import { amount, count, rounded } from '../base/text.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import { GAME_RATE, GAPS, type Jolt, joltsOf, type Measure, type Moment, momentsOf } from '../states/crossfade.js';
import { type OpenSet, type OpenState, storedFrame, whyUnplayable } from '../states/open-set.js';
import { nearestFrame, type Playback, playbacksOf } from '../states/playback.js';
import type { Transition } from '../states/state-set.js';
import { blocksIf, SEVERITY_RANK, type Severity } from './api/finding.js';
import { defineStateRule, type StateFinding } from './api/state-rule.js';

const options = z.strictObject({
  maxDistance: z
    .number()
    .positive()
    .default(0.1)
    .describe('Metres that a cut may move a limb. A fade may add three times this a frame.'),
  maxShift: z
    .number()
    .positive()
    .default(0.06)
    .describe('Metres that a cut may move the hips. A fade may add twice this a frame.'),
  maxDegrees: z.number().positive().default(14).describe('Degrees that the body may be turned in a frame.'),
  maxSpeedChange: z
    .number()
    .positive()
    .default(2)
    .describe('Metres a second by which its velocity may change in a frame.'),
  maxDepth: z
    .number()
    .positive()
    .default(0.06)
    .describe('Metres that a fade may press a foot through the floor. A quick one may press twice as far.'),
  blockFactor: z.number().min(1).default(2).describe('How many times its limit a jump must be to block.'),
  allow: z.array(z.string()).default([]).describe('Transitions that are meant to snap, as globs of "from -> to".'),
});

type Options = z.output<typeof options>;

/** A jump within this many times the clips' own motion passes for part of it. */
const OVER_OWN_MOTION = 1.25;
/** Frames of the game. A shorter fade is seen as a cut. */
const SHORTEST_FADE = 2;
/** Seconds, tried in turn for a suggestion. */
const FADES = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1];
/** Seconds. In a quicker fade, a foot is under the floor for too few frames to be seen at the same depth. */
const SLOW_FADE = 0.4;
const MOST_ENTRIES = 24;
/** Causes before symptoms: a body that is turned also has its limbs elsewhere. */
const PRECEDENCE: Measure[] = [...GAPS, 'velocity', 'floor'];

interface Pop {
  jolt: Jolt;
  limit: number;
  severity: Severity;
}

const framesOf = ({ seconds }: Moment): number => Math.max(seconds * GAME_RATE, 1);

/** The eye follows a move that is spread over frames, so a fade may add more in each than a cut does in its one. */
function limitFor({ measure, moment }: Jolt, limits: Options): number {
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

function weigh(jolt: Jolt, moments: Moment[], limits: Options): Pop | undefined {
  const { measure, value, beside, moment } = jolt;
  const limit = limitFor(jolt, limits);
  if (!(value > Math.max(limit, OVER_OWN_MOTION * beside))) return undefined;
  if (measure === 'velocity' || measure === 'floor') return { jolt, limit, severity: 'warning' };
  const blocking = limits.blockFactor * limit;
  if (framesOf(moment) < SHORTEST_FADE)
    return { jolt, limit, severity: blocksIf(value > Math.max(blocking, 1.5 * beside)) };
  // A quick fade is a matter of taste, unless the two clips stand or face apart whenever it is taken.
  const isAlways = measure !== 'pose' && moments.every((own) => own.gap[measure] / framesOf(own) > blocking);
  return { jolt, limit, severity: blocksIf(isAlways) };
}

const badness = ({ jolt, limit, severity }: Pop): number =>
  100 * SEVERITY_RANK[severity] - 10 * PRECEDENCE.indexOf(jolt.measure) + Math.min(jolt.value / limit / 10, 9);

/** A transition between two states that can be played. */
interface Crossing {
  transition: Transition;
  /** The source's members, once for each way that a game may treat their root motion. */
  sources: Playback[][];
  targets: Playback[];
}

function crossingOf(transition: Transition, from: OpenState, to: OpenState): Crossing {
  const versions = from.members.map(playbacksOf);
  const ways = Math.max(...versions.map(({ length }) => length));
  return {
    transition,
    sources: Array.from({ length: ways }, (_, way) => versions.map((own) => own[Math.min(way, own.length - 1)])),
    targets: to.members.map((member) => playbacksOf(member)[0]),
  };
}

/** The worst moment, under the kindest reading of the source's root motion. */
function popOf(
  { transition, sources, targets }: Crossing,
  limits: Options,
  change?: Partial<Transition>,
): Pop | undefined {
  const pops: Pop[] = [];
  for (const playbacks of sources) {
    const moments = momentsOf({ ...transition, ...change }, playbacks, targets);
    const worst = highest(
      joltsOf(moments).flatMap((jolt) => weigh(jolt, moments, limits) ?? []),
      badness,
    );
    if (!worst) return undefined;
    pops.push(worst);
  }
  return highest(pops, (pop) => -badness(pop));
}

/** The frame of a single target that is nearest in pose, if entering there is clean. A deed must keep most of itself. */
function cleanEntry(crossing: Crossing, limits: Options): number | undefined {
  const { transition, sources, targets } = crossing;
  const [{ member, clip }] = targets;
  if (targets.length > 1 || transition.entry === 'phase' || member.clock.speed < 0) return undefined;
  const last = Math.floor((clip.frames - 1) * (member.clock.loop ? 1 : 0.4));
  const step = Math.ceil(last / (transition.exit === 'any' ? MOST_ENTRIES / 3 : 10 * MOST_ENTRIES)) || 1;
  const frames = Array.from({ length: Math.ceil(last / step) }, (_, at) => storedFrame(member, at * step));
  const widestGap = (entryFrame: number): number =>
    Math.max(...momentsOf({ ...transition, entryFrame }, sources[0], targets).map(({ gap }) => gap.pose + gap.height));
  const entryFrame = highest(frames, (frame) => -widestGap(frame));
  return entryFrame !== undefined && !popOf(crossing, limits, { entryFrame }) ? entryFrame : undefined;
}

function hintFor(crossing: Crossing, { jolt, limit }: Pop, limits: Options): string {
  const { measure, moment, value } = jolt;
  if (measure === 'floor')
    return 'Shorten the fade, or leave where the legs are more alike; a clip that leads from one pose to the other avoids it.';
  // What a frame adds falls with the fade's length, which rules out the shortest without playing them.
  const least = (value * framesOf(moment)) / (3 * OVER_OWN_MOTION * Math.max(limit, jolt.beside) * GAME_RATE);
  const isClean = (crossfade: number): boolean =>
    (popOf(crossing, limits, { crossfade, isShare: false })?.jolt.measure ?? 'floor') === 'floor';
  const fade = FADES.find((seconds) => seconds > Math.max(moment.seconds, least) && isClean(seconds));
  const entry = cleanEntry(crossing, limits);
  const remedies = [
    fade && `a crossfade of ${fade} s`,
    entry !== undefined && `entering "${moment.to.member.stored.label}" on frame ${entry}`,
  ].filter(Boolean);
  const clean =
    remedies.length > 0
      ? `It would be clean with ${remedies.join(', or with ')}.`
      : 'No crossfade of up to a second is clean: add a clip that leads from one to the other.';
  const isPlaced = measure === 'heading' || measure === 'position';
  return `${clean}${isPlaced ? ' Check first that both clips face the same way, on the same spot.' : ''} If it is meant to snap, list it in this rule’s "allow" option.`;
}

function describe({ jolt, limit }: Pop, transition: Transition): Omit<StateFinding, 'severity' | 'hint'> {
  const { measure, value, moment, time } = jolt;
  const { from, to, exit, seconds } = moment;
  const unit = { heading: 'deg', velocity: 'm/s' }[measure as string] ?? 'm';
  const [size, most] = [value, limit].map((own) => amount({ value: own, unit }));
  const joint = from.clip.jointName(jolt.joint);
  const isCut = framesOf(moment) <= 1;
  const pace = isCut ? 'at once' : 'a frame';
  const effect = {
    heading: `turns the heading ${size} ${pace}`,
    height: `changes the height of ${joint} by ${size} ${pace}`,
    position: `shifts the body ${size} over the ground ${pace}`,
    pose: `moves ${joint} ${size} ${pace}`,
    velocity: `changes the velocity by ${size} ${pace}`,
    floor: `presses ${joint} ${size} through the floor`,
  }[measure];
  const frame = nearestFrame(from, exit);
  const leaving = `leaving "${from.member.stored.label}" on frame ${storedFrame(from.member, frame)} for "${to.member.stored.label}"`;
  const fade = isCut ? 'the cut' : `the ${rounded(seconds)} s fade`;
  return {
    code: measure,
    transition,
    property: 'crossfade',
    member: from.member,
    ...{ frame, joint, value, limit, unit },
    message: `${fade} from "${transition.from}" to "${transition.to}" ${effect} (limit ${most}), ${transition.exit === 'any' ? 'at worst ' : ''}${leaving}`,
    shown: { moment, time },
  };
}

function whyNotPlayed(
  { definition, character }: OpenSet,
  transition: Transition,
  ends: OpenState[],
): string | undefined {
  if (definition.isOverlay) return 'the set is laid over another, so its states are no whole poses';
  const reason = transition.unknown ?? ends.map(whyUnplayable).find(Boolean);
  return reason ?? (character && bodyOf(character).hips >= 0 ? undefined : 'nothing in the set is jointed');
}

export default defineStateRule({
  id: 'transition-pop',
  summary: 'One state jumps as it gives way to another.',
  reports:
    'What a frame of the crossfade adds to the pose, height, place, heading or velocity, beyond the clips’ own motion, and feet that it presses through the floor. Where it may start at any moment, the worst.',
  blocks: 'A cut between unlike poses, and a short fade between clips that always stand or face far apart.',
  options,
  check({ set, options: limits }) {
    const skips = [];
    // Transitions that were declared as one are one finding.
    const groups = new Map<Transition | string, { crossing: Crossing; pop: Pop }[]>();
    for (const transition of set.definition.transitions) {
      const [from, to] = [set.states.get(transition.from), set.states.get(transition.to)];
      const isAllowed = limits.allow.length > 0 && matchesName(limits.allow, `${transition.from} -> ${transition.to}`);
      if (!from || !to || isAllowed) continue;
      const skipped = whyNotPlayed(set, transition, [from, to]);
      if (skipped) {
        skips.push({ transition, skipped });
        continue;
      }
      const crossing = crossingOf(transition, from, to);
      const pop = popOf(crossing, limits);
      const key = transition.isWildcard ? `${transition.to} ${pop?.severity}` : transition;
      if (pop) groups.set(key, [...(groups.get(key) ?? []), { crossing, pop }]);
    }
    const findings = [...groups.values()].map((group): StateFinding => {
      const { crossing, pop } = highest(group, (own) => badness(own.pop)) ?? group[0];
      const described = describe(pop, crossing.transition);
      return {
        ...described,
        severity: pop.severity,
        message:
          described.message + (group.length > 1 ? `; it also pops from ${count(group.length - 1, 'other state')}` : ''),
        hint: hintFor(crossing, pop, limits),
        alsoIn: group.map((own) => own.crossing.transition),
      };
    });
    return [...findings, ...skips];
  },
});
