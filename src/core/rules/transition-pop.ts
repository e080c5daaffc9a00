import * as z from 'zod';
import { matchesName } from '../base/globs.js';
import { highest } from '../base/series.js';
import { amount, count, rounded } from '../base/text.js';
import { activityOf } from '../profile/activity.js';
import { hasFloor } from '../profile/subject.js';
import { bodyOf } from '../rig/body.js';
import { fadeSeconds, type Moment } from '../states/crossfade.js';
import { LONGEST_CROSSFADE } from '../states/declaration.js';
import { isEnding } from '../states/graph.js';
import {
  frameWords,
  type Member,
  type OpenSet,
  type OpenState,
  storedFrame,
  whyUnplayable,
} from '../states/open-set.js';
import { nearestFrame } from '../states/playback.js';
import { badness, type Crossing, cleanEntry, cleanFade, crossingOf, isCut, type Pop, popOf } from '../states/pops.js';
import type { Transition } from '../states/state-set.js';
import { BROKEN, SEEN, UNSEEN, type Waiver } from './api/fault.js';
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

/** So many lesser pops into or out of one state are that state's, and are one finding. */
const LEAST_GROUP = 3;
/** One cut, or at most this share of a set's transitions, is not its style. */
const RARE = 0.25;

function hintFor(crossing: Crossing, pop: Pop, limits: Options): string {
  const { measure, moment } = pop.jolt;
  if (measure === 'floor')
    return 'Shorten the fade, or leave where the legs are more alike; a clip that leads from one pose to the other avoids it.';
  const fade = cleanFade(crossing, pop, limits);
  const entry = cleanEntry(crossing, limits);
  const remedies = [
    fade && `a crossfade of ${fade} s`,
    entry !== undefined && `entering "${moment.to.member.stored.label}" on ${frameWords(moment.to.member, entry)}`,
  ].filter(Boolean);
  const clean =
    remedies.length > 0
      ? `It would be clean with ${remedies.join(', or with ')}.`
      : 'No crossfade of up to a second is clean: add a clip that leads from one to the other.';
  const isPlaced = measure === 'heading' || measure === 'position';
  return `${clean}${isPlaced ? ' Check first that both clips face the same way, on the same spot.' : ''} If it is meant to snap, list it in this rule’s "allow" option.`;
}

function describe({ jolt, limit }: Pop, transition: Transition): Omit<StateFinding, 'size' | 'hint'> {
  const { measure, value, moment, time } = jolt;
  const { from, to, exit, seconds } = moment;
  const unit = { heading: 'deg', velocity: 'm/s' }[measure as string] ?? 'm';
  const [size, most] = [value, limit].map((own) => amount({ value: own, unit }));
  const joint = from.clip.jointName(jolt.joint);
  const pace = isCut(moment) ? 'at once' : 'a frame';
  const effect = {
    heading: `turns the heading ${size} ${pace}`,
    height: `changes the height of ${joint} by ${size} ${pace}`,
    position: `shifts the body ${size} over the ground ${pace}`,
    pose: `moves ${joint} ${size} ${pace}`,
    velocity: `changes the velocity by ${size} ${pace}`,
    floor: `presses ${joint} ${size} through the floor`,
  }[measure];
  const frame = nearestFrame(from, exit);
  const leaving = `leaving "${from.member.stored.label}" on ${frameWords(from.member, storedFrame(from.member, frame))} for "${to.member.stored.label}"`;
  const fade = isCut(moment) ? 'the cut' : `the ${rounded(seconds)} s fade`;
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

function approximate({ from, to }: Moment, { doubt }: Transition): Waiver | undefined {
  const evidence =
    doubt ?? [from, to].map(({ member }) => member.use.doubt ?? member.clip.facts.doubt?.evidence).find(Boolean);
  return evidence ? { id: 'approximate', evidence } : undefined;
}

/** Games cut where a button or a respawn is to act at once. */
function prompt({ definition, states }: OpenSet, moment: Moment, { from, exit }: Transition): Waiver | undefined {
  if (!definition.engine || !isCut(moment)) return undefined;
  const source = states.get(from)?.definition;
  if (source && isEnding(source)) return { id: 'as-named', evidence: 'what follows a death is a new start' };
  const { clip, clock } = moment.to.member;
  const activity = activityOf(clip).value;
  const isAction = activity === 'action' || (activity === 'pose' && !clock.loop);
  return isAction && exit === 'any' && definition.engine === 'godot'
    ? { id: 'fast-action', evidence: 'it cuts into an action, which is to start at once' }
    : undefined;
}

const isOngoing = ({ clip, clock }: Member): boolean => clock.loop || ['idle', 'gait'].includes(activityOf(clip).value);

/**
 * Games ship with quick changes of pose, and Godot cuts wherever no fade is written. What looks forgotten is a rare cut
 * that drops a body back into a loop, in a set that otherwise fades. A set in a config is held to all its limits.
 */
function snapsIn({ definition: { engine, transitions }, character }: OpenSet) {
  const cuts = transitions.filter(({ crossfade }) => crossfade === 0);
  const isRare =
    cuts.length <= Math.max(RARE * transitions.length, 1) && character !== undefined && hasFloor(character);
  return ({ crossfade }: Transition, { members }: OpenState): boolean =>
    engine !== undefined && !(isRare && crossfade === 0 && members.every(isOngoing));
}

interface Popping {
  crossing: Crossing;
  pop: Pop;
  waivers: (Waiver | undefined)[];
}

/** What a pop may have in common with others, and how many must share it to be one finding. */
function causesOf({ crossing: { transition }, pop }: Popping, isGame: boolean): { state?: string; least: number }[] {
  const { from, to, isWildcard } = transition;
  const isBroken = pop.shows === 'broken';
  // A game's cuts are one choice.
  const style = isGame && !isBroken && isCut(pop.jolt.moment) ? [{ least: LEAST_GROUP }] : [];
  if (isWildcard) return [...style, { state: to, least: 1 }];
  if (isBroken && !isGame) return [];
  return [...style, ...[...new Set([from, to])].map((state) => ({ state, least: isBroken ? 2 : LEAST_GROUP }))];
}

/** The largest groups first. A pop that is waived stands for no other. */
function grouped(all: Popping[], isGame: boolean): { group: Popping[]; state?: string }[] {
  const groups = new Map<string, { group: Popping[]; state?: string; least: number }>();
  for (const own of all)
    for (const { state, least } of causesOf(own, isGame)) {
      const key = JSON.stringify([state, least, own.pop.shows, own.waivers.map((waiver) => waiver?.id)]);
      const shared = groups.get(key) ?? { group: [], state, least };
      groups.set(key, { ...shared, group: [...shared.group, own] });
    }
  const left = new Set(all);
  const taken = [...groups.values()]
    .sort((a, b) => b.group.length - a.group.length)
    .flatMap(({ group, state, least }) => {
      const free = group.filter((own) => left.has(own));
      return free.length < least ? [] : { state, group: free.filter((own) => left.delete(own)) };
    });
  return [...taken, ...[...left].map((own) => ({ group: [own] }))];
}

function whyNotPlayed(
  { definition, character }: OpenSet,
  transition: Transition,
  ends: OpenState[],
): string | undefined {
  if (definition.isOverlay) return 'the set is laid over another, so its states are no whole poses';
  // Unity's Any State restarts its own target unless told not to, and no wildcard can leave out the dead.
  if (transition.isWildcard && (ends[0] === ends[1] || isEnding(ends[0].definition)))
    return 'a transition from every state is hardly taken from its own target, or from a death';
  if (ends[0].members.some((member) => !(fadeSeconds(transition, member) <= LONGEST_CROSSFADE)))
    return `the fade is longer than ${LONGEST_CROSSFADE} s`;
  const reason = transition.unknown ?? ends.map(whyUnplayable).find(Boolean);
  return reason ?? (character && bodyOf(character).hips >= 0 ? undefined : 'nothing in the set is jointed');
}

export default defineStateRule({
  id: 'transition-pop',
  summary: 'One state jumps as it gives way to another.',
  reports:
    'What a frame of the crossfade adds to the pose, height, place, heading or velocity, beyond the clips’ own motion, and feet that it presses through the floor. Where it may start at any moment, the worst.',
  blocks:
    'A cut between unlike poses, and a short fade between clips that always stand or face far apart. In an engine’s set, only a rare cut into a loop, and what always turns the body round, lays it down or moves it off its spot. A fade that is only brisk is info.',
  options,
  check({ set, options: limits }) {
    const maySnap = snapsIn(set);
    const skips = [];
    const popping: Popping[] = [];
    for (const transition of set.definition.transitions) {
      const [from, to] = [set.states.get(transition.from), set.states.get(transition.to)];
      const isAllowed = limits.allow.length > 0 && matchesName(limits.allow, `${transition.from} -> ${transition.to}`);
      if (!from || !to || isAllowed || transition.fault) continue;
      const skipped = whyNotPlayed(set, transition, [from, to]);
      if (skipped) {
        skips.push({ transition, skipped });
        continue;
      }
      const crossing = { ...crossingOf(transition, from, to), maySnap: maySnap(transition, to) };
      const pop = popOf(crossing, limits);
      if (!pop) continue;
      const { moment } = pop.jolt;
      popping.push({ crossing, pop, waivers: [approximate(moment, transition), prompt(set, moment, transition)] });
    }
    const findings = grouped(popping, set.definition.engine !== undefined).map(({ group, state }): StateFinding => {
      const { crossing, pop, waivers } = highest(group, (own) => badness(own.pop)) ?? group[0];
      const described = describe(pop, crossing.transition);
      return {
        ...described,
        size: { broken: BROKEN, seen: SEEN, unseen: UNSEEN }[pop.shows],
        message:
          described.message +
          (group.length > 1
            ? `; so ${group.length > 2 ? 'do' : 'does'} ${count(group.length - 1, state === undefined ? 'other cut' : 'other transition')} of ${state === undefined ? 'the set' : `"${state}"`}`
            : ''),
        waivers: () => waivers,
        hint: hintFor(crossing, pop, limits),
        alsoIn: group.map((own) => own.crossing.transition),
      };
    });
    return [...findings, ...skips];
  },
});
