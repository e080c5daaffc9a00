import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { matrixAt, positionAt, rotationAt } from '../motion/kinematics.js';
import { lineage, POSE } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import type { Humanoid } from '../rig/humanoid.js';
import { SIDES } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';
import { correspond } from './correspondence.js';
import { Recording } from './recording.js';
import { planTwist, type Turns } from './twist.js';

/** How the source's world maps to the target's. */
export interface Placement {
  /** The ratio of hip heights. */
  scale: number;
  /** About the vertical, from the way that the source faces to the way that the target does. */
  turn: Quaternion;
}

export function placementOf(source: Humanoid, target: Humanoid): Placement {
  const degrees = toTPose(target).facing - toTPose(source).facing;
  return {
    scale: target.hipHeight / source.hipHeight,
    turn: new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), degrees / DEGREES),
  };
}

/** The top joint, if it stands on the floor under the hips: a joint made to carry root motion. */
function rootOf(humanoid: Humanoid): number | undefined {
  const { rig } = humanoid.character.model;
  const top = lineage(rig, humanoid.node('hips') ?? -1)
    .slice(1)
    .findLast((node) => rig.joints.includes(node));
  return top !== undefined && Math.abs(humanoid.pose.position(top).y) < 0.2 * humanoid.hipHeight ? top : undefined;
}

/** Between the hip joints. Rigs put "hips" at any height, but the legs start where they start. */
function pelvisAt(humanoid: Humanoid, world: Float64Array): Vector3 {
  const [left, right] = SIDES.map((side) =>
    positionAt(world, humanoid.node(`${side}UpperLeg`) ?? (humanoid.node('hips') as number)),
  );
  return left.lerp(right, 0.5);
}

/** How far the line of the hip joints has swung away from the hips, in a rig that has a bone of its own for each. */
function pelvisSway(humanoid: Humanoid, world: Float64Array): Quaternion {
  const { rig } = humanoid.character.model;
  const [hips, left, right] = (['hips', 'leftUpperLeg', 'rightUpperLeg'] as const).map(
    (role) => humanoid.node(role) ?? -1,
  );
  const line = humanoid.bone('rightUpperLeg', 'leftUpperLeg');
  if (!line || rig.parents[left] === rig.parents[right]) return new Quaternion();
  line.applyQuaternion(rotationAt(world, hips).multiply(humanoid.pose.rotation(hips).invert()));
  return new Quaternion().setFromUnitVectors(line, positionAt(world, left).sub(positionAt(world, right)).normalize());
}

/** Feet that hang on the root and not on their legs, as in rigs animated by IK. They have to be carried by hand. */
export function looseFeet(humanoid: Humanoid): { foot: number; carried: (pose: PoseEditor) => Vector3 }[] {
  return SIDES.flatMap((side) => {
    const [foot, shin] = [humanoid.node(`${side}Foot`), humanoid.node(`${side}LowerLeg`)];
    if (foot === undefined || shin === undefined || lineage(humanoid.character.model.rig, foot).includes(shin))
      return [];
    const onShin = humanoid.pose.position(foot).applyMatrix4(matrixAt(humanoid.pose.world, shin).invert());
    return { foot, carried: (pose: PoseEditor) => onShin.clone().applyMatrix4(matrixAt(pose.world, shin)) };
  });
}

/** Gives each target joint the source's rotation from the T-pose, and moves the root and hips to scale. */
export function transferPose(clip: SampledClip, source: Humanoid, target: Humanoid, { scale, turn }: Placement): Clip {
  const { motion } = clip;
  const { rig } = target.character.model;
  const [own, other] = [toTPose(source), toTPose(target)];
  const fromTPose = own.rotations.map((rotation) => rotation.clone().invert());
  const drivers = correspond(source, target);
  const turnsAt = (frame: number): Turns => {
    const world = motion.worldAt(frame);
    const sway = pelvisSway(source, world);
    return (node) => {
      const turn = rotationAt(world, node).multiply(fromTPose[node]);
      return node === source.node('hips') ? turn.premultiply(sway) : turn;
    };
  };
  const twist = planTwist(source, target, motion, turnsAt);
  const hips = target.node('hips') as number;
  const [sourceRoot, root] = [rootOf(source), rootOf(target)];
  const loose = looseFeet(target);
  const recording = new Recording(motion, rig, rig.joints, [
    ...(root === undefined ? [] : [root]),
    ...loose.map(({ foot }) => foot),
    hips,
  ]);
  const place = (point: Vector3): Vector3 => point.multiplyScalar(scale).applyQuaternion(turn);

  const editor = new PoseEditor(rig);
  const local = target.pose.local.slice();
  const rotations = rig.names.map(() => new Quaternion());
  for (let frame = 0; frame < clip.frames; frame++) {
    const turns = turnsAt(frame);
    const world = motion.worldAt(frame);
    const twisted = twist(turns);
    for (const [node, rotation] of rotations.entries()) {
      const driver = drivers.get(node);
      const away =
        twisted.get(node) ??
        (driver && (driver.share > 0 ? turns(driver.from).slerp(turns(driver.to), driver.share) : turns(driver.from)));
      const above = rotations[rig.parents[node]] ?? new Quaternion();
      if (away)
        above
          .clone()
          .invert()
          .multiply(turn)
          .multiply(away)
          .multiply(other.rotations[node])
          .normalize()
          .toArray(local, node * POSE + 3);
      rotation.fromArray(local, node * POSE + 3).premultiply(above);
    }

    editor.load(local);
    if (root !== undefined && sourceRoot !== undefined) editor.setPosition(root, place(positionAt(world, sourceRoot)));
    editor.setPosition(
      hips,
      place(pelvisAt(source, world)).sub(pelvisAt(target, editor.world)).add(editor.position(hips)),
    );
    for (const { foot, carried } of loose) editor.setPosition(foot, carried(editor));
    recording.record(frame, editor.local);
  }
  return recording.finish();
}
