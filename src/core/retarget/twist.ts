import { Quaternion, Vector3 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { lineage } from '../motion/model.js';
import type { Motion } from '../motion/motion.js';
import type { Humanoid } from '../rig/humanoid.js';
import { LIMB_SEGMENTS, SIDES } from '../rig/roles.js';

/** World rotations away from the shared T-pose, by node. */
export type Turns = (node: number) => Quaternion;

/** Radians of roll that count as none. IK turns a limb a little after its twist has been spread. */
const SILENT = 0.03;

/** The part of the rotation from `a` to `b` that is about `axis`, in radians. Both are turns from the T-pose. */
function roll(a: Quaternion, b: Quaternion, axis: Vector3): number {
  const { x, y, z, w } = a.clone().invert().multiply(b);
  return 2 * Math.atan2((x * axis.x + y * axis.y + z * axis.z) * (w < 0 ? -1 : 1), Math.abs(w));
}

/** A segment's twist joints, nearest first, each with how far along the bone it lies. */
function twistsOf(humanoid: Humanoid, segment: number, end: number): { node: number; along: number }[] {
  const { twists, joints } = humanoid.character.roles;
  const [start, tip] = [segment, end].map((node) => humanoid.pose.position(node));
  const found = [...twists]
    .filter(([, role]) => joints.get(role) === segment)
    .map(([node]) => ({ node, along: humanoid.pose.position(node).distanceTo(start) / start.distanceTo(tip) }));
  return found.sort((a, b) => a.along - b.along);
}

/**
 * Makes the function that, on each frame, gives the turns of the target's limb segments and twist joints, from the source's
 * turns and those that the target has so far.
 */
export function planTwist(
  source: Humanoid,
  target: Humanoid,
  motion: Motion,
  turnsAt: (frame: number) => Turns,
): (turns: Turns, placed: Map<number, Quaternion>) => Map<number, Quaternion> {
  const segments = SIDES.flatMap((side) =>
    LIMB_SEGMENTS.flatMap(([part, next]) => {
      const nodes = [source, target].flatMap((humanoid) => [
        humanoid.node(`${side}${part}`),
        humanoid.node(`${side}${next}`),
      ]);
      if (nodes.includes(undefined)) return [];
      const [limb, end, targetLimb, targetEnd] = nodes as number[];
      const isKeyed = (node: number): boolean =>
        lineage(motion.model.rig, node).some((above) => above > limb && motion.channel(above, 'rotation'));
      return {
        limb,
        end,
        targetLimb,
        isUpper: part.startsWith('Upper'),
        axis: part.endsWith('Arm') ? new Vector3(1, 0, 0) : new Vector3(0, 1, 0),
        own: twistsOf(source, limb, end).filter(({ node }) => isKeyed(node)),
        other: twistsOf(target, targetLimb, targetEnd),
      };
    }),
  );

  type Segment = (typeof segments)[number];
  /** The skin at a shoulder or hip stays with the trunk; at a wrist or ankle it goes with the hand or foot. */
  const spread = (turns: Turns, { limb, end, isUpper, axis }: Segment, along: number, trunk?: Quaternion): number =>
    isUpper
      ? (1 - along) * roll(turns(limb), trunk ?? turns(motion.model.rig.parents[limb]), axis)
      : along * roll(turns(limb), turns(end), axis);
  /** An upper limb may only roll towards its elbow or knee: a twist joint that holds the skin back would unhinge that. */
  const foldedRoll = (turns: Turns, { limb, end, isUpper, axis }: Segment, radians: number): number => {
    if (!isUpper) return radians;
    const toHinge = roll(turns(limb), turns(end), axis);
    return Math.min(Math.max(radians, Math.min(toHinge, 0)), Math.max(toHinge, 0));
  };
  // Twist joints that stand still, or only repeat that spread, say nothing that the limb's own joints do not.
  for (const segment of segments.filter(({ own }) => own.length > 0)) {
    const strays = (expected: (turns: Turns, along: number) => number): boolean =>
      [...motion.timeline.times.keys()].some((frame) => {
        const turns = turnsAt(frame);
        return segment.own.some(
          ({ node, along }) =>
            Math.abs(roll(turns(segment.limb), turns(node), segment.axis) - expected(turns, along)) > SILENT,
        );
      });
    if (!strays(() => 0) || !strays((turns, along) => spread(turns, segment, along))) segment.own = [];
  }

  return (turns, placed) => {
    const result = new Map<number, Quaternion>();
    for (const segment of segments) {
      const { limb, targetLimb, axis, own, other } = segment;
      const rolled = (radians: number): Quaternion =>
        turns(limb).clone().multiply(new Quaternion().setFromAxisAngle(axis, radians));
      const rolls = own.map(({ node, along }) => ({ along, radians: roll(turns(limb), turns(node), axis) }));
      // With nowhere else to put it, the twist joints' roll goes into the limb itself.
      const strongest = other.length === 0 ? highest(rolls, ({ radians }) => Math.abs(radians)) : undefined;
      if (strongest) result.set(targetLimb, rolled(foldedRoll(turns, segment, strongest.radians)));
      const trunk = placed.get(target.pose.rig.parents[targetLimb]);
      for (const { node, along } of other) {
        const authored = highest(rolls, (candidate) => -Math.abs(candidate.along - along));
        result.set(node, rolled(authored?.radians ?? spread(turns, segment, along, trunk)));
      }
    }
    return result;
  };
}
