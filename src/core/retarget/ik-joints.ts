import { highest } from '../base/series.js';
import { replaceTracks } from '../edit/keys.js';
import type { Clip } from '../formats/clip.js';
import { matrixAt } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { PoseEditor } from '../motion/pose-editor.js';
import type { Timeline } from '../motion/timeline.js';
import type { Humanoid } from '../rig/humanoid.js';
import { sideOf, withoutNamespace, words } from '../rig/names.js';
import { SIDES } from '../rig/roles.js';
import { Recording } from './recording.js';

/** An IK joint this near a hand or foot, as a share of the hips' height, stands for it. */
const COINCIDENT = 0.03;

/**
 * The joints that an engine's IK reads as goals, such as Unreal's `ik_foot_l` and `ik_hand_gun`, each with the hand or
 * foot that it stands for: the one that its name gives, or else the one that it lies on. Parents come first.
 */
function ikGoalsOf(humanoid: Humanoid): Map<number, number> {
  const { rig } = humanoid.character.model;
  const ends = SIDES.flatMap((side) => [`${side}Hand`, `${side}Foot`] as const).flatMap(
    (role) => humanoid.node(role) ?? [],
  );
  const ofBody = new Set([...humanoid.character.roles.joints.values()].flatMap((node) => lineage(rig, node)));
  const goals = new Map<number, number>();
  for (const [node, name] of rig.names.entries()) {
    const parts = words(withoutNamespace(name));
    if (!parts.includes('ik') || ofBody.has(node)) continue;
    const side = sideOf(name);
    const part = (['Hand', 'Foot'] as const).find((end) => parts.includes(end.toLowerCase()));
    const distance = (end: number): number => humanoid.pose.position(end).distanceTo(humanoid.pose.position(node));
    const lyingOn = highest(
      ends.filter((end) => distance(end) < COINCIDENT * humanoid.hipHeight),
      (end) => -distance(end),
    );
    // A name that says more, as "ik_foot_pole_l" does, is something else's.
    const end = (side && part && parts.length === 3 ? humanoid.node(`${side}${part}`) : undefined) ?? lyingOn;
    if (end !== undefined && !lineage(rig, node).includes(end)) goals.set(node, end);
  }
  return goals;
}

/** Keys each IK goal on its hand or foot. Left at rest, it would drag the limb there as soon as IK is on. */
export function driveIkGoals(target: Humanoid, clip: Clip, timeline: Timeline): Clip {
  const { model } = target.character;
  const goals = [...ikGoalsOf(target)].map(([node, end]) => ({
    node,
    end,
    position: target.pose.position(node).applyMatrix4(matrixAt(target.pose.world, end).invert()),
    rotation: target.pose.rotation(end).invert().multiply(target.pose.rotation(node)),
  }));
  if (goals.length === 0) return clip;
  const motion = new Motion(model, clip, timeline);
  const nodes = goals.map(({ node }) => node);
  const recording = new Recording(motion, model.rig, nodes, nodes);
  const editor = new PoseEditor(model.rig);
  for (let frame = 0; frame < motion.frames; frame++) {
    editor.load(motion.poseAt(frame));
    for (const { node, end, position, rotation } of goals) {
      editor.setPosition(node, position.clone().applyMatrix4(matrixAt(editor.world, end)));
      editor.setRotation(node, editor.rotation(end).multiply(rotation));
    }
    recording.record(frame, editor.local);
  }
  return replaceTracks(clip, recording.tracks());
}
