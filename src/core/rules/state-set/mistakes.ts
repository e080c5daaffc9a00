import { groupBy } from '../../base/group.js';
import { nearestOf } from '../../base/json.js';
import { count, listed } from '../../base/text.js';
import { isClipId, successorOf } from '../../states/find-clip.js';
import type { Obstacle, OpenSet, OpenState, StoredClip } from '../../states/open-set.js';
import { BROKEN } from '../api/fault.js';
import type { StateFinding } from '../api/state-rule.js';

// Where a set names a file, a clip, a range or a state that is not there.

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

export function mistakesIn(set: OpenSet): StateFinding[] {
  const inFiles = fileFaults(set);
  // A file that is gone or damaged is the cause, and its clips are not each reported.
  const inStates = [...set.states.values()].flatMap((state) =>
    state.obstacles.flatMap((obstacle) =>
      obstacle.kind === 'missing' && inFiles.length > 0 ? [] : (obstacleFault(set, state, obstacle) ?? []),
    ),
  );
  return [
    ...inFiles,
    ...lostFaults(set),
    ...namingFaults(set),
    ...(set.definition.engine ? misfitsAsOne(inStates) : inStates),
  ].map((fault) => ({ ...fault, size: BROKEN }));
}
