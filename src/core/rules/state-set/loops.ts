import { amount } from '../../base/text.js';
import { bodyOf } from '../../rig/body.js';
import { wraps } from '../../states/clock.js';
import type { Member, OpenState, StoredClip } from '../../states/open-set.js';
import { snapBackOf } from '../../states/snap-back.js';
import { BROKEN, SEEN, sized } from '../api/fault.js';
import type { StateFinding } from '../api/state-rule.js';
import type { Context } from './options.js';

// What shows when a state wraps round.

/** A loop that snaps back by so many times the least that shows is broken. */
const SNAP_BREAKS = 3;

export function seamFindings({ set, judge }: Context, state: OpenState, member: Member): StateFinding[] {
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
export function snapFindings({ set: { definition, states } }: Context): StateFinding[] {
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
