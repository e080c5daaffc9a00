import { Quaternion, Vector3 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { replaceTracks } from '../edit/keys.js';
import { Recording } from '../edit/recording.js';
import type { Clip } from '../formats/clip.js';
import { trackMoves } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt, rotationAt } from '../motion/kinematics.js';
import { Motion } from '../motion/motion.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { type Helper, heldAt, helpersOf } from '../rig/helpers.js';
import { type Humanoid, humanoidOf } from '../rig/humanoid.js';
import { SIDES } from '../rig/roles.js';
import { toTPose } from '../rig/t-pose.js';

// IK goals, poles and weapon bones are keyed to go with their limbs. Left at rest, a goal would drag its limb there as soon
// as IK is on, and a sword would hang in the air.

/** A node's place against a joint: in the joint's axes, without its scale. */
interface Grip {
  position: Vector3;
  rotation: Quaternion;
}

function gripIn(world: Float64Array, joint: number, node: number): Grip {
  const toJoint = rotationAt(world, joint).invert();
  return {
    position: positionAt(world, node).sub(positionAt(world, joint)).applyQuaternion(toJoint),
    rotation: toJoint.multiply(rotationAt(world, node)),
  };
}

/** Where a helper belongs on each frame, and from 0 to 1 how much that outweighs its own keys. */
interface Lead {
  node: number;
  carrier: number;
  at(frame: number): Grip & { share: number };
}

function restingLead({ pose }: Humanoid, { node, carrier, isPlaced }: Helper): Lead | undefined {
  if (carrier === undefined) return undefined;
  const grip = isPlaced ? gripIn(pose.world, carrier, node) : { position: new Vector3(), rotation: new Quaternion() };
  return { node, carrier, at: () => ({ ...grip, share: 1 }) };
}

/**
 * A weapon that the source keys is held as the source holds it, for as long as it is in that hand. Its own keys would miss
 * the hand by however much the arms differ.
 */
function keyedLead({ character, motion, frames }: SampledClip, target: Humanoid, helper: Helper): Lead | undefined {
  const source = humanoidOf(character);
  const own = character.model.rig.names.indexOf(target.pose.rig.names[helper.node]);
  if (own < 0) return undefined;
  const hands = SIDES.flatMap((side) => {
    const [hand, carrier] = [source.node(`${side}Hand`), target.node(`${side}Hand`)];
    if (hand === undefined || carrier === undefined) return [];
    const [wrist, weapon] = [motion.path(hand), motion.path(own)];
    const distances = Array.from({ length: frames }, (_, frame) =>
      new Vector3().fromArray(wrist, frame * 3).distanceTo(new Vector3().fromArray(weapon, frame * 3)),
    );
    return { hand, carrier, distances };
  });
  const holder = highest(hands, ({ distances }) =>
    distances.reduce((sum, far) => sum + 1 / (far + 0.05 * source.unit), 0),
  );
  if (!holder) return undefined;
  const { hand, carrier, distances } = holder;
  const toTarget = toTPose(target).rotations[carrier].clone().invert().multiply(toTPose(source).rotations[hand]);
  const placed = ({ position, rotation }: Grip): Grip => ({
    position: position.applyQuaternion(toTarget).multiplyScalar(target.unit / source.unit),
    rotation: rotation.premultiply(toTarget),
  });
  // Where both rigs rest with it in that hand, each keeps its own grip, and only the change is carried over.
  const restsInHand = helpersOf(source).some((other) => other.node === own && other.carrier === hand && other.isPlaced);
  const [shift, turn] = [new Vector3(), new Quaternion()];
  if (restsInHand && helper.isPlaced && helper.carrier === carrier) {
    const [from, to] = [placed(gripIn(source.pose.world, hand, own)), gripIn(target.pose.world, carrier, helper.node)];
    shift.subVectors(to.position, from.position);
    turn.multiplyQuaternions(from.rotation.invert(), to.rotation);
  }
  return {
    node: helper.node,
    carrier,
    at(frame) {
      const { position, rotation } = placed(gripIn(motion.worldAt(frame), hand, own));
      return {
        position: position.add(shift),
        rotation: rotation.multiply(turn),
        share: heldAt(source, distances[frame]),
      };
    },
  };
}

/** The retargeted clip with the target's helpers keyed, and the names of those. */
export function leadHelpers(source: SampledClip, target: Humanoid, clip: Clip): { clip: Clip; led: string[] } {
  const { model } = target.character;
  const leads = helpersOf(target).flatMap((helper) => {
    const isKeyed = helper.kind === 'weapon' && clip.tracks.some((own) => own.node === helper.node && trackMoves(own));
    return (isKeyed ? keyedLead(source, target, helper) : restingLead(target, helper)) ?? [];
  });
  if (leads.length === 0) return { clip, led: [] };
  const motion = new Motion(model, clip, source.motion.timeline);
  const nodes = leads.map(({ node }) => node);
  const recording = new Recording(motion, model.rig, nodes, nodes);
  const editor = new PoseEditor(model.rig);
  const led = new Set<number>();
  for (let frame = 0; frame < motion.frames; frame++) {
    editor.load(motion.poseAt(frame));
    for (const { node, carrier, at } of leads) {
      const { position, rotation, share } = at(frame);
      if (share === 0) continue;
      const turn = editor.rotation(carrier);
      const place = position.clone().applyQuaternion(turn).add(editor.position(carrier));
      const [goal, facing] = [editor.position(node).lerp(place, share), editor.rotation(node)];
      editor.setRotation(node, facing.slerp(turn.multiply(rotation), share));
      editor.setPosition(node, goal);
      led.add(node);
    }
    recording.record(frame, editor.local);
  }
  const tracks = recording.tracks().filter(({ node }) => led.has(node));
  return {
    clip: replaceTracks(clip, tracks),
    led: nodes.filter((node) => led.has(node)).map((at) => model.rig.names[at]),
  };
}
