import * as z from 'zod';
import { matchesName } from '../base/globs.js';
import { groupBy } from '../base/group.js';
import { nearestOf } from '../base/json.js';
import { highest } from '../base/series.js';
import { amount, count, length, listed } from '../base/text.js';
import { keyRest } from '../edit/key-rest.js';
import { bodyOf } from '../rig/body.js';
import { scaleOf } from '../rig/size.js';
import { wraps } from '../states/clock.js';
import { isClipId, successorOf } from '../states/find-clip.js';
import { deadEnds, unreachableStates } from '../states/graph.js';
import { leaksBetween } from '../states/leaks.js';
import {
  type Member,
  type Obstacle,
  type OpenSet,
  type OpenState,
  type StoredClip,
  whyUnplayable,
} from '../states/open-set.js';
import { snapBackOf } from '../states/snap-back.js';
import { BROKEN, SEEN, sized, UNSEEN } from './api/fault.js';
import { defineStateRule, type StateContext, type StateFinding } from './api/state-rule.js';

const options = z.strictObject({
  final: z.array(z.string()).default([]).describe('Names of the states that need no way out. A death never does.'),
  maxLeak: z
    .number()
    .positive()
    .default(0.03)
    .describe('Metres by which a property that is left unkeyed may displace the body.'),
});

/** A loop that snaps back by so many times the least that shows is broken. */
const SNAP_BREAKS = 3;

type Context = StateContext<z.output<typeof options>>;
type Mistake = Omit<StateFinding, 'size'>;

function fileFaults({ definition, unreadable }: OpenSet): Mistake[] {
  return [
    ...(definition.unmatched ?? []).map((glob) => ({
      code: `no-file:${glob}`,
      message: `"${glob}" matches no model`,
      hint: 'Restore the file, or correct "files". Paths start from the config’s folder.',
    })),
    ...unreadable.map(({ path, error }) => ({
      code: `unreadable:${path}`,
      message: `${path} cannot be read: ${error.message}`,
      hint: error.hint,
    })),
  ].map((fault) => ({ ...fault, property: 'files' }));
}

/** One for each asset that is gone, however many states play it. */
function lostFaults({ states }: OpenSet): Mistake[] {
  const lost = [...states.values()].flatMap(({ name, definition }) =>
    definition.members.filter(({ isLost }) => isLost).map((use) => ({ name, use })),
  );
  return [...groupBy(lost, ({ use }) => use.clip).values()].map((all) => {
    const [{ name, use }] = all;
    const names = [...new Set(all.map((own) => own.name))];
    return {
      code: `missing:${use.clip}`,
      state: name,
      property: 'clip',
      message: `${listed(names, 3)} ${names.length > 1 ? 'play' : 'plays'} "${use.clip}", which is missing: ${use.unknown}`,
      hint: 'Restore the asset, or give the state another clip. If it is kept out of version control, fetch it before the check.',
    };
  });
}

function namingFaults({ definition, states }: OpenSet): Mistake[] {
  const fault = (property: string, name: string | undefined): Mistake[] =>
    name === undefined || states.has(name)
      ? []
      : [
          {
            code: `no-state:${property}`,
            state: name,
            property,
            message: `"${property}" names the state "${name}", and the set has none of that name`,
            hint: `Correct the name, or add the state.${nearestOf(name, [...states.keys()])}`,
          },
        ];
  const seen = new Set<string>();
  const inTransitions = definition.transitions.flatMap((transition) => {
    const isRepeat = transition.isWildcard && seen.size === seen.add(transition.to).size;
    const faults = isRepeat ? [] : [...fault('from', transition.from), ...fault('to', transition.to)];
    return faults.map((own) => ({ ...own, transition }));
  });
  return [...fault('default', definition.default), ...inTransitions];
}

/** An id changes with every edit of its clip, so the clip itself is usually still there. */
function missingHint({ states }: OpenSet, state: OpenState, wanted: string, among: StoredClip[]): string {
  if (!isClipId(wanted))
    return `Export the clip, or correct the name.${nearestOf(
      wanted,
      among.map(({ label }) => label),
    )}`;
  const used = new Set([...states.values()].flatMap(({ members }) => members.map(({ stored }) => stored)));
  const successor = successorOf(
    state.name,
    among.filter((clip) => !used.has(clip)),
  );
  return successor
    ? `An id changes with every edit. Its successor seems to be "${successor.keys.name}" in ${successor.path}, now ${successor.id()}: use that id, or the name.`
    : 'An id changes with every edit. Take the new one from "motionqc inspect --json", or use the clip’s name.';
}

function obstacleFault(set: OpenSet, state: OpenState, obstacle: Obstacle): Mistake | undefined {
  const { clip, range = [] } = obstacle.use;
  const fault = (property: string, message: string, hint: string): Mistake => ({
    code: `${obstacle.kind}:${clip}`,
    state: state.name,
    property,
    message,
    hint,
  });
  switch (obstacle.kind) {
    case 'missing': {
      const files = [...new Set(obstacle.among.map(({ path }) => path))];
      const place = files.length > 0 ? listed(files, 3) : 'any of the set’s files';
      return fault(
        'clip',
        `the clip "${clip}" is missing from ${place}`,
        missingHint(set, state, clip, obstacle.among),
      );
    }
    case 'ambiguous': {
      const places = obstacle.among.map((own) => `${own.path} (${own.id()})`);
      const message = `the clip "${clip}" is ambiguous: ${places.length} different clips have that name, in ${listed(places, 4)}`;
      return fault('clip', message, 'Say which with "file", or name it by its id.');
    }
    case 'range':
      return fault(
        'range',
        `the range ${range.join(' to ')} is outside "${clip}", which ends on frame ${obstacle.frames - 1}`,
        'Correct "range". Frames count from 0 at the clip’s own rate, and both ends are kept.',
      );
    case 'skeleton':
      return fault(
        'clip',
        `"${clip}" in ${obstacle.stored.path} is on another skeleton than ${set.character?.path}: ${obstacle.detail}`,
        'Export it from that rig, or move it there with "motionqc retarget".',
      );
    default:
      return undefined;
  }
}

/** In a game, the clips that come from one wrong export are many, and one mend serves all. */
function misfitsAsOne(faults: Mistake[]): Mistake[] {
  const misfits = faults.filter(({ code }) => code?.startsWith('skeleton:'));
  const [first, ...others] = groupBy(misfits, ({ message }) => message).values();
  if (!first) return faults;
  const more =
    others.length > 0 ? `; so ${others.length > 1 ? 'are' : 'is'} ${count(others.length, 'other clip')}` : '';
  return [
    { ...first[0], message: first[0].message + more, value: others.length + 1, limit: 0, unit: 'clips' },
    ...faults.filter((fault) => !misfits.includes(fault)),
  ];
}

function seamFindings({ set, judge }: Context, state: OpenState, member: Member): StateFinding[] {
  const { use, clock, stored } = member;
  // An engine's loop flag belongs to the clip, which is then judged in its own file.
  const isJudgedInFile = !use.range && (use.loop === undefined || (set.definition.engine && member.isDeclaredLoop));
  const [seam] = wraps(clock) && !isJudgedInFile ? judge('loop-seam', member) : [];
  if (!seam) return [];
  const { severity, frame, joint, value, limit, unit } = seam;
  const what = use.range ? `the range ${use.range.join(' to ')} of "${stored.label}"` : `"${stored.label}"`;
  return [
    {
      ...{ frame, joint, value, limit, unit, member },
      size: severity === 'error' ? BROKEN : SEEN,
      code: `open-loop:${use.clip}`,
      state: state.name,
      property: use.range ? 'range' : 'loop',
      message: `${what} is played as a loop and does not close: ${seam.message}`,
      hint: use.range
        ? 'End "range" on the frame that repeats its first, or set "loop" to false. "motionqc edit --find-loop" finds a whole cycle.'
        : `Close the seam, as "motionqc fix --loop" does, or stop the state from looping.`,
    },
  ];
}

const EXTRACTS: Record<string, string | undefined> = {
  godot: 'Set the mixer’s root_motion_track to the bone that travels',
  unreal: 'Turn on the sequence’s Force Root Lock or Enable Root Motion',
  unity: 'Turn Bake Into Pose off for that part of the clip’s root motion',
};

/** One for each clip, however many states loop it. */
function snapFindings({ set: { definition, states } }: Context): StateFinding[] {
  const seen = new Set<StoredClip>();
  return [...states.values()].flatMap((state) =>
    state.members.flatMap((member): StateFinding[] => {
      const snap = snapBackOf(member);
      if (!snap || seen.size === seen.add(member.stored).size) return [];
      const { clip, use, stored } = member;
      const { part, value, limit, unit } = snap;
      const verb = { travel: 'travels', climb: 'climbs', turn: 'turns' }[part];
      return [
        {
          ...{ value, limit, unit, member },
          size: sized(value / limit, value / (SNAP_BREAKS * limit)),
          code: `snap-back:${use.clip}`,
          state: state.name,
          property: 'loop',
          frame: clip.frames - 1,
          joint: clip.jointName(bodyOf(clip.character).hips),
          message: `"${stored.label}" ${verb} ${amount({ value, unit })} a cycle (limit ${amount({ value: limit, unit })}) and the engine leaves that in the pose, so the body snaps back each time it loops`,
          hint: `${EXTRACTS[definition.engine ?? ''] ?? 'Have the engine extract its root motion'}, or export it in place, as "motionqc edit --root-motion remove" does.`,
        },
      ];
    }),
  );
}

/** What an engine's reader found. A script may get round each, so none blocks. */
function engineFindings({ definition }: OpenSet): StateFinding[] {
  const inStates = definition.states.flatMap(({ name: state, members }) => {
    const fault = members.find((use) => use.fault)?.fault;
    return fault
      ? { ...fault, code: 'plays-nothing', state, property: 'blend', message: `"${state}": ${fault.message}` }
      : [];
  });
  const inTransitions = definition.transitions.flatMap((transition) => {
    const { fault, from, to } = transition;
    const message = `the transition from "${from}" to "${to}" is never taken: ${fault?.message}`;
    return fault ? { ...fault, code: 'never-taken', transition, property: 'exit', message } : [];
  });
  return [...inStates, ...inTransitions].map((fault) => ({ ...fault, size: SEEN }));
}

function graphFindings({ set: { definition, states }, options }: Context): StateFinding[] {
  // A set with no transitions is a list of what the game's code may play.
  if (definition.transitions.length === 0) return [];
  const start = definition.default ?? definition.entries?.[0];
  const unreachable = start !== undefined && states.has(start) ? unreachableStates(definition) : [];
  // An engine's scripts can jump to any state, and many do.
  const isScripted = definition.engine !== undefined;
  const size = isScripted ? UNSEEN : SEEN;
  const isFinal = (name: string): boolean => options.final.length > 0 && matchesName(options.final, name);
  const stuck = deadEnds(definition).filter((name) => states.size > 1 && !isFinal(name) && !unreachable.includes(name));
  return [
    ...unreachable.map(
      (state): StateFinding => ({
        size,
        code: 'unreachable',
        state,
        property: 'transitions',
        message: `the state "${state}" cannot be reached from "${start}"`,
        hint: isScripted
          ? 'Fine if a script plays it; otherwise add a transition to it.'
          : 'Add a transition to it, or remove the state.',
      }),
    ),
    ...stuck.map(
      (state): StateFinding => ({
        size,
        code: 'dead-end',
        state,
        property: 'transitions',
        message: `the state "${state}" cannot be left`,
        hint: `${isScripted ? 'Fine if a script moves on from it; otherwise add' : 'Add'} a transition from it, or list it in this rule’s "final" option.`,
      }),
    ),
  ];
}

/** One for each state that fails to key something, however many others lead to it. */
function leakFindings({ set: { definition, states, character }, options }: Context): StateFinding[] {
  if (!character || definition.resets || definition.isOverlay) return [];
  const limit = options.maxLeak * scaleOf(character);
  const { names } = character.model.rig;
  return [...states.values()].flatMap((state): StateFinding[] => {
    const leaks = definition.transitions.flatMap((transition) => {
      const source = transition.to === state.name ? states.get(transition.from) : undefined;
      if (!source || whyUnplayable(source) || whyUnplayable(state)) return [];
      return source.members
        .flatMap((from) => state.members.map((member) => ({ from, member })))
        .flatMap(({ from, member }) =>
          leaksBetween(from, member, transition.exit === 'end').map((leak) => ({ ...leak, transition, member })),
        )
        .filter(({ distance }) => distance > limit);
    });
    const worst = highest(leaks, ({ distance }) => distance);
    if (!worst) return [];
    const { transition, member, node, path, distance } = worst;
    const joints = [...new Set([worst, ...leaks].map((leak) => names[leak.node]))];
    return [
      {
        size: SEEN,
        code: 'leak',
        state: state.name,
        transition,
        alsoIn: leaks.map((leak) => leak.transition),
        property: 'clip',
        member,
        joint: names[node],
        value: distance,
        limit,
        unit: 'm',
        message: `"${transition.from}" keys ${listed(joints)} and "${member.stored.label}" does not, so its pose leaks: the ${path} of ${names[node]} is left ${length(distance)} from rest (limit ${length(limit)})`,
        hint: `Key ${joints.length > 1 ? 'them' : 'it'} in "${member.stored.label}" too, if only at rest. Some runtimes keep what the last clip wrote.`,
        fixable: true,
      },
    ];
  });
}

export default defineStateRule({
  id: 'state-set',
  summary: 'A state set cannot be played as it is declared.',
  reports:
    'A clip that is missing, ambiguous or on another skeleton; a name that is no state; a range outside its clip; a loop that does not close, or whose travel the engine leaves in the pose; a state that cannot be reached or left; a joint that one state keys and the next does not.',
  blocks: 'All but the last two, and a seam only where `loop-seam` would block it.',
  options,
  check(context) {
    const { set } = context;
    const states = [...set.states.values()];
    const obstacles = states.flatMap((state) => state.obstacles.map((obstacle) => ({ state, obstacle })));
    const inFiles = fileFaults(set);
    // A file that is gone or damaged is the cause, and its clips are not each reported.
    const inStates = obstacles.flatMap(({ state, obstacle }) =>
      obstacle.kind === 'missing' && inFiles.length > 0 ? [] : (obstacleFault(set, state, obstacle) ?? []),
    );
    return [
      ...[
        ...inFiles,
        ...lostFaults(set),
        ...namingFaults(set),
        ...(set.definition.engine ? misfitsAsOne(inStates) : inStates),
      ].map((fault): StateFinding => ({ ...fault, size: BROKEN })),
      ...states.flatMap((state) => state.members.flatMap((member) => seamFindings(context, state, member))),
      ...snapFindings(context),
      ...engineFindings(set),
      ...graphFindings(context),
      ...leakFindings(context),
      ...obstacles.flatMap(({ state, obstacle }) =>
        obstacle.kind === 'unplayable' ? { state: state.name, skipped: obstacle.reason } : [],
      ),
    ];
  },
  repair: { name: 'rest-keys', apply: ({ sampled }) => ({ keys: keyRest(sampled) }) },
});
