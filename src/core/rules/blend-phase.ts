import * as z from 'zod';
import { highest } from '../base/series.js';
import { count, rounded } from '../base/text.js';
import { shiftPhase } from '../edit/shift-phase.js';
import { notesIn } from '../formats/notes.js';
import { movesAs } from '../profile/movement.js';
import { seamOf } from '../profile/seam.js';
import { measuredSpeedOf } from '../profile/travel.js';
import { feetOf } from '../rig/feet.js';
import { scaleOf } from '../rig/size.js';
import { BlendSpace, pointOf } from '../states/blend-space.js';
import { lengthOf, wraps } from '../states/clock.js';
import { type Gait, gaitOf, lagBehind, playedGait, wrapped } from '../states/gait-phase.js';
import { type Member, type OpenSet, type OpenState, whyUnplayable } from '../states/open-set.js';
import { BROKEN, inapplicable, SEEN, UNSEEN, type Waiver } from './api/fault.js';
import { defineStateRule, type StateFinding } from './api/state-rule.js';

const options = z.strictObject({
  maxOffset: z.number().positive().default(0.15).describe('The share of a cycle by which footfalls may differ.'),
  blockOffset: z.number().positive().default(0.24).describe('The share that blocks.'),
  speedTolerance: z
    .number()
    .positive()
    .default(0.2)
    .describe('The share by which a member may be slower than one before it.'),
});

type Options = z.output<typeof options>;
type Found = Omit<StateFinding, 'state'>;

/** The cosines within which two gaits go one way, and two places lie on one ray. */
const [SAME_WAY, SAME_RAY] = [0.8, 0.97];
/** Gaits on their own clocks drift apart if their cycles differ by this share. */
const DRIFT = 0.03;
/** Metres a second at the reference height by which measured speeds are uncertain. */
const SPEED_DOUBT = 0.15;
/** In choosing the reference, gaits this share of a cycle apart are out of step, whatever the limits. */
const OUT_OF_STEP = 0.15;

interface Stepper {
  member: Member;
  gait: Gait;
  /** The gaits that it is ever mixed with. */
  neighbours: Stepper[];
}

const label = ({ stored }: Member): string => `"${stored.label}"`;
const goOneWay = ({ course: a }: Gait, { course: b }: Gait): boolean => a[0] * b[0] + a[1] * b[1] > SAME_WAY;
const lagOf = (own: Stepper, other: Stepper): number => Math.abs(lagBehind(own.gait, other.gait) ?? 0);

function steppersOf({ members }: OpenState): Stepper[] {
  const all = members.map((member): Stepper | undefined => {
    const gait = wraps(member.clock) ? gaitOf(member.clip) : undefined;
    return gait && { member, gait: playedGait(gait, member.clock.speed < 0, member.clock.offset), neighbours: [] };
  });
  for (const [a, b] of new BlendSpace(members.map(({ use }) => pointOf(use.at))).edges) {
    const [one, other] = [all[a], all[b]];
    if (!one || !other) continue;
    one.neighbours.push(other);
    other.neighbours.push(one);
  }
  return all.filter((own) => own !== undefined);
}

/** The gait that the others are held to: the one most in step with those it reaches, then with the set's other gaits. */
function referenceFor(stepper: Stepper, all: Stepper[], others: Gait[]): Stepper {
  const reached = new Set([stepper]);
  for (const own of reached) for (const neighbour of own.neighbours) reached.add(neighbour);
  const group = all.filter((own) => reached.has(own));
  const strays = (gait: Gait, from: Gait[]): number =>
    from.filter((other) => other.cycles !== gait.cycles || Math.abs(lagBehind(gait, other) ?? 0) > OUT_OF_STEP).length;
  const gaits = group.map(({ gait }) => gait);
  // Each term only breaks the ties of the one before; the last prefers the fewest cycles.
  return (
    highest(
      group,
      ({ gait }) => -strays(gait, gaits) - strays(gait, others) / (others.length + 1) - gait.cycles / 1e6,
    ) ?? stepper
  );
}

function cycleFinding({ member, gait }: Stepper, reference: Stepper): Found {
  const { cycles } = reference.gait;
  return {
    size: BROKEN,
    code: `cycles:${member.use.clip}`,
    property: 'range',
    member,
    value: gait.cycles,
    limit: cycles,
    unit: 'cycles',
    message: `${label(member)} holds ${count(gait.cycles, 'cycle')} and ${label(reference.member)} holds ${cycles}, so on one phase their feet step at different rates`,
    hint: `Give every member the same number of cycles: cut it with a "range" of ${count(Math.round((gait.period * Math.min(cycles, gait.cycles)) / gait.cycles), 'frame')}, or with "motionqc edit --find-loop".`,
    shown: { mixed: [reference.member, member] },
  };
}

function phaseFinding({ definition }: OpenSet, own: Stepper, reference: Stepper, limits: Options): Found | undefined {
  const { member, gait } = own;
  const lag = lagBehind(gait, reference.gait) ?? 0;
  const partner = highest(own.neighbours, (other) => lagOf(own, other));
  if (!partner || Math.min(Math.abs(lag), lagOf(own, partner)) <= limits.maxOffset) return undefined;
  const cycle = gait.period / gait.cycles;
  const frames = Math.round((lag - Math.floor(lag)) * cycle);
  const { clip, clock, use } = member;
  const isStraight = Math.abs(seamOf(clip).carried.turn.w) === 1;
  // An engine would cut its range from the repaired file again.
  const isPart = use.range || (definition.engine && notesIn(member.stored.keys.attached?.extras).cut);
  const fixable = isStraight && !isPart && clock.speed > 0 && clock.offset === 0;
  const command = definition.engine ? 'motionqc fix --project' : 'motionqc fix';
  const start = (frames + Math.round(clock.offset * (clip.frames - 1))) % gait.period;
  const setting = definition.engine ? `a cycle offset of ${rounded(start / gait.period)}` : `"offset": ${start}`;
  // Four legs change their pattern with their pace, and a sidestep has no one right foot to start on.
  const isSure = feetOf(clip.character).length === 2 && goOneWay(gait, partner.gait);
  return {
    size: isSure && Math.abs(lag) > limits.blockOffset ? BROKEN : SEEN,
    code: `phase:${use.clip}`,
    property: 'offset',
    member,
    frame: frames,
    value: frames,
    limit: limits.maxOffset * cycle,
    unit: 'frames',
    message: `${label(member)} is out of step with ${label(reference.member)} by ${count(frames, 'frame')} of its ${rounded(cycle)} (${Math.round(100 * Math.abs(wrapped(lag)))}% of a cycle, limit ${Math.round(100 * limits.maxOffset)}%)`,
    hint: `Start it ${count(frames, 'frame')} later: ${fixable ? `run "${command}" on ${member.stored.path}, or ` : ''}give it ${setting}.`,
    fixable,
    shown: { mixed: [partner.member, member] },
  };
}

/** Where each member keeps its own time, gaits of unequal length pass in and out of step. */
function driftFinding(steppers: Stepper[]): Found | undefined {
  const cycleOf = ({ member, gait }: Stepper): number => lengthOf(member.clock) / gait.cycles;
  const pairs = steppers.flatMap((own) => own.neighbours.map((other) => [own, other]));
  const [slow, quick] = highest(pairs, ([own, other]) => cycleOf(own) / cycleOf(other)) ?? [];
  if (!slow || cycleOf(slow) / cycleOf(quick) < 1 + DRIFT) return undefined;
  return {
    size: UNSEEN,
    code: 'drift',
    property: 'blend',
    message: `${label(slow.member)} steps in ${rounded(cycleOf(slow))} s and ${label(quick.member)} in ${rounded(cycleOf(quick))} s, each on its own clock, so between them the feet drift out of step`,
    hint: 'Stretch the members to one length, in the engine or with "motionqc edit --speed".',
  };
}

/** Where a member's clock stops while it has no weight, it comes back in on any foot. */
function pauseFinding(steppers: Stepper[]): Found | undefined {
  const own = steppers.find(({ neighbours }) => neighbours.length > 0);
  return (
    own && {
      size: UNSEEN,
      code: 'paused',
      property: 'blend',
      message: `${label(own.member)} and ${label(own.neighbours[0].member)} each stand still while they have no weight, so between them the feet are in step only by chance`,
      hint: 'Turn on the blend’s Sync in the engine, and give the members one length.',
    }
  );
}

/** Along any ray from the blend's origin, what goes one way must not get slower. */
function orderFinding({ members, definition }: OpenState, limits: Options): Found | undefined {
  if (definition.isUnordered) return undefined;
  const placed = members.map((member) => {
    const [x, y] = pointOf(member.use.at);
    const gait = gaitOf(member.clip);
    const speed = gait ? measuredSpeedOf(member.clip).value * Math.abs(member.clock.speed) : 0;
    return { member, x, y, radius: Math.hypot(x, y), speed, gait: gait && playedGait(gait, member.clock.speed < 0, 0) };
  });
  const pairs = placed.flatMap((inner) =>
    placed.flatMap((outer) => {
      const isOnRay = inner.x * outer.x + inner.y * outer.y >= SAME_RAY * inner.radius * outer.radius;
      const isComparable =
        inner.gait && (outer.gait ? goOneWay(inner.gait, outer.gait) : movesAs(outer.member.clip, 'idle'));
      const least = inner.speed * (1 - limits.speedTolerance) - SPEED_DOUBT * scaleOf(inner.member.clip.character);
      return outer.radius > inner.radius && isOnRay && isComparable && outer.speed < least
        ? { inner, outer, least }
        : [];
    }),
  );
  const worst = highest(pairs, ({ outer, least }) => least - outer.speed);
  if (!worst) return undefined;
  const [inner, outer] = [worst.inner, worst.outer].map(
    ({ member, speed }) => `${label(member)} at ${JSON.stringify(member.use.at)} goes at ${rounded(speed)} m/s`,
  );
  return {
    size: SEEN,
    code: 'speed-order',
    property: 'at',
    member: worst.outer.member,
    value: worst.outer.speed,
    limit: worst.least,
    unit: 'm/s',
    message: `the speeds are out of order with "at": ${inner}, and ${outer}`,
    hint: 'Swap their "at" values, or set each to its clip’s speed. Fine if the parameter is not a speed.',
  };
}

function stepFindings(set: OpenSet, state: OpenState, limits: Options): (Found | undefined)[] {
  const steppers = steppersOf(state);
  const { sync } = state.definition;
  if (sync === 'paused') return [pauseFinding(steppers)];
  const drift = sync === 'none' ? driftFinding(steppers) : undefined;
  if (drift) return [drift];
  const others = [...set.states.values()]
    .flatMap(({ members }) => members)
    .flatMap((member) => (state.members.includes(member) || !member.clock.loop ? [] : (gaitOf(member.clip) ?? [])));
  return steppers.map((own) => {
    const reference = referenceFor(own, steppers, others);
    if (own.gait.cycles !== reference.gait.cycles && sync !== 'none') return cycleFinding(own, reference);
    return phaseFinding(set, own, reference, limits);
  });
}

export default defineStateRule({
  id: 'blend-phase',
  summary: 'The gaits of a blend do not step together.',
  reports:
    'A member whose feet fall out of step with its neighbours’, or that holds another number of cycles; speeds out of order with their `at`.',
  blocks: 'Another number of cycles, and a biped’s gaits that go one way a quarter of a cycle or more apart.',
  options,
  check({ set, options: limits }) {
    return [...set.states.values()].flatMap((state) => {
      if (state.definition.members.length < 2) return [];
      const hasFeet = set.character && feetOf(set.character).length > 0;
      const skipped = whyUnplayable(state) ?? (hasFeet ? undefined : 'the character has no feet');
      if (skipped) return [{ state: state.name, skipped }];
      const evidence = state.members.find(({ use }) => use.doubt)?.use.doubt;
      const waivers = (): Waiver[] => (evidence ? [{ id: 'approximate', evidence }] : []);
      const isMarked = state.definition.sync === 'markers';
      const findings = [...(isMarked ? [] : stepFindings(set, state, limits)), orderFinding(state, limits)];
      return [
        ...findings.flatMap((found) => (found ? { ...found, state: state.name, waivers } : [])),
        ...(isMarked ? [{ state: state.name, ...inapplicable('the engine aligns the members by their markers') }] : []),
      ];
    });
  },
  repair: {
    name: 'phase',
    stage: 'travel',
    apply: ({ sampled, finding }) => ({ keys: shiftPhase(sampled, finding.value ?? 0) }),
  },
});
