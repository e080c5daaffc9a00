import { type Matrix4, Vector3 } from '../base/algebra.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt, rotationAt } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { sizeOf } from '../rig/size.js';
import { floorNodesOf } from './root-joint.js';

// Which nodes to move in order to move a performance: the body, and what goes with it without hanging on it.

/** Shares of the character's size: how far from the hips a thing is within reach, and how far out a node's turn is read. */
const [REACH, PROBE] = [0.75, 0.1];
/** The share of the body's way that a node must go too: if it comes within reach, and if it keeps its distance. */
const [PART_OF_WAY, MOST_OF_WAY] = [0.2, 0.75];

/** The rigid move, in world space, that takes a performance from a frame to where it would be with no root motion. */
type Undo = (frame: number) => Matrix4;

/** Body joints that hang beside the hips and not from them, such as IK feet. */
export function looseParts({ character }: SampledClip): number[] {
  const { rig } = character.model;
  const { hips, drivers } = bodyOf(character);
  const line = lineage(rig, hips);
  return rig.joints.filter((node) => drivers.has(node) && !line.includes(node) && line.indexOf(rig.parents[node]) > 0);
}

/**
 * The share of a root motion that a node makes too: 1 if it is carried all the way, and 0 if it stays behind. It is the
 * least-squares fit of the steps of three points on the node to the steps that being carried would give them.
 */
function shareOfWay({ character, motion, frames }: SampledClip, node: number, undo: Undo): number {
  const arm = PROBE * sizeOf(character).value;
  const pointsAt = (frame: number): Vector3[] => {
    const world = motion.worldAt(frame);
    const [place, rotation] = [positionAt(world, node), rotationAt(world, node)];
    return [0, 1, 2].map((axis) => new Vector3().setComponent(axis, arm).applyQuaternion(rotation).add(place));
  };
  let [along, whole] = [0, 0];
  for (let frame = 1, before = pointsAt(0); frame < frames; frame++) {
    const [now, step] = [
      pointsAt(frame),
      undo(frame)
        .invert()
        .multiply(undo(frame - 1)),
    ];
    for (const [at, from] of before.entries()) {
      const carried = from.clone().applyMatrix4(step).sub(from);
      along += now[at].clone().sub(from).dot(carried);
      whole += carried.lengthSq();
    }
    before = now;
  }
  return along / whole || 0;
}

/** Per frame, whether a node is within the body's reach. */
function withinReach({ character, motion, frames }: SampledClip, node: number): boolean[] {
  const [own, hips] = [motion.path(node), motion.path(bodyOf(character).hips)];
  const [a, b] = [new Vector3(), new Vector3()];
  const reach = REACH * sizeOf(character).value;
  return Array.from(
    { length: frames },
    (_, at) => a.fromArray(own, at * 3).distanceTo(b.fromArray(hips, at * 3)) < reach,
  );
}

/**
 * The nodes, none under another, that must move for `root` and the performance to move: a floor node itself, or for the
 * hips the highest node over the floor nodes that carries them; and what goes along beside it, such as IK joints and
 * props that are keyed in world space. With `undo`, that is what makes the root motion too, and without it, what stays
 * within reach. With `isDrift`, even a part of the body is left if it does not drift.
 */
export function moversOf(clip: SampledClip, root: number, undo?: Undo, isDrift = false): number[] {
  const { character, motion } = clip;
  const { rig, skins } = character.model;
  const { hips } = bodyOf(character);
  const line = lineage(rig, hips);
  const travels = (node: number): boolean => motion.channel(node, 'translation')?.moves === true;
  const carriers = line.filter((node) => !floorNodesOf(character).includes(node) && travels(node));
  const leads = (node: number): boolean => !undo || shareOfWay(clip, node, undo) > 0.5;
  const movers = [root === hips ? (carriers.findLast(leads) ?? hips) : root];

  const loose = looseParts(clip);
  const goesAlong = (node: number): boolean => {
    if (loose.includes(node) && !isDrift) return true;
    if (!travels(node) && !motion.channel(node, 'rotation')?.moves) return false;
    const near = withinReach(clip, node);
    // Without a skin, whatever is animated counts as a joint.
    const isControl = skins.length > 0 && rig.joints.includes(node) && travels(node);
    if (!undo) return isControl || near.every(Boolean);
    if (isControl && !isDrift && near.every(Boolean)) return true;
    const share = shareOfWay(clip, node, undo);
    return near.includes(true) && !isDrift ? share > PART_OF_WAY : Math.abs(share - 1) < 1 - MOST_OF_WAY;
  };
  // Parents come before their children.
  for (const node of rig.parents.keys()) {
    const isMoved = lineage(rig, node).some((above) => movers.includes(above));
    if (!isMoved && !line.includes(node) && !rig.expressions.includes(node) && goesAlong(node)) movers.push(node);
  }
  return movers;
}
