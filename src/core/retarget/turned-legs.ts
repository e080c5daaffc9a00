import { Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { getVector, putRotation, putVector } from '../base/flat.js';
import { replaceTracks } from '../edit/keys.js';
import { Recording } from '../edit/recording.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { rotationAt } from '../motion/kinematics.js';
import { lineage, MATRIX, POSE } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { carry, looseFeet, looseLimbs } from '../rig/carried.js';
import { humanoidOf } from '../rig/humanoid.js';
import { type Corrections, LEG_SIZE } from './leg-solver.js';
import { legJointsOf, measureSoles, type Sole, soleNodesOf, solesOf } from './soles.js';
import { asRotation } from './turns.js';
import { worldsOf } from './worlds.js';

// A clip with its hips raised and its legs turned. Each joint's world rotation is turned; toes get no turn, and so stay flat.

/** Radians by which a foot may turn before its sole is skinned again. Until then, its probes show how its height changes. */
const SAME_TURN = 0.01;

/** The corrected clip, as keys. */
export function corrected(plain: SampledClip, { rises, turns }: Corrections): SampledClip {
  const { character, motion } = plain;
  const { rig } = character.model;
  const target = humanoidOf(character);
  const legs = legJointsOf(character);
  const [hips, loose] = [target.node('hips') as number, [...looseLimbs(target), ...looseFeet(target)]];
  const joints = legs.flatMap((nodes, leg) =>
    nodes.map((node, bone) => {
      const carrier = nodes.indexOf(lineage(rig, rig.parents[node]).find((above) => nodes.includes(above)) ?? -1);
      return { node, leg, bone, carrier };
    }),
  );
  const recording = new Recording(motion, rig, legs.flat(), [...loose.map(({ node }) => node), hips]);
  const editor = new PoseEditor(rig);
  const [turn, own, parent] = [new Vector3(), new Quaternion(), new Quaternion()];
  const turned = (rotation: Quaternion, leg: number, bone: number, frame: number): Quaternion =>
    bone < 0 || bone > 2
      ? rotation
      : rotation.premultiply(asRotation(getVector(turns[leg], frame * LEG_SIZE + bone * 3, turn)));
  for (let frame = 0; frame < plain.frames; frame++) {
    const { world } = editor.load(motion.poseAt(frame));
    editor.setPosition(hips, editor.position(hips).add(turn.set(0, rises[frame], 0)));
    for (const { node, leg, bone, carrier } of joints) {
      if (rig.parents[node] < 0) parent.identity();
      else turned(rotationAt(world, rig.parents[node], parent), leg, carrier, frame);
      parent.invert().multiply(turned(rotationAt(world, node, own), leg, bone, frame));
      putRotation(editor.local, node * POSE + 3, parent.normalize());
    }
    carry(editor, loose);
    recording.record(frame, editor.local);
  }
  return new SampledClip(character, replaceTracks(motion.clip, recording.tracks()), plain.facts, motion.timeline);
}

/** Turns a world matrix about the point `from`, and takes that point to `to`. */
function swing(world: Float64Array, node: number, { elements: turn }: Matrix4, from: Vector3, to: Vector3): void {
  for (let column = 0; column < 4; column++) {
    const at = node * MATRIX + column;
    const isPlace = column === 3 ? 1 : 0;
    const x = world[at] - isPlace * from.x;
    const y = world[at + 4] - isPlace * from.y;
    const z = world[at + 8] - isPlace * from.z;
    world[at] = turn[0] * x + turn[4] * y + turn[8] * z + isPlace * to.x;
    world[at + 4] = turn[1] * x + turn[5] * y + turn[9] * z + isPlace * to.y;
    world[at + 8] = turn[2] * x + turn[6] * y + turn[10] * z + isPlace * to.z;
  }
}

/** Makes the function that gives the soles of the corrected clip, without keying it. */
export function correctedSoles(plain: SampledClip): (corrections: Corrections) => Sole[] {
  const { character, motion, frames } = plain;
  const [legs, nodes] = [legJointsOf(character), soleNodesOf(character)];
  const carrierOf = (node: number): number | undefined =>
    lineage(character.model.rig, node).find((above) => legs.flat().includes(above));
  const riders = legs.map((joints) => joints.map((joint) => nodes.filter((node) => carrierOf(node) === joint)));
  const plainWorld = worldsOf(motion, nodes);
  const [from, to, next, axis, turn] = [new Vector3(), new Vector3(), new Vector3(), new Vector3(), new Matrix4()];
  const place = (world: Float64Array, node: number, out: Vector3): Vector3 =>
    out.set(world[node * MATRIX + 3], world[node * MATRIX + 7], world[node * MATRIX + 11]);
  const skinned = solesOf(plain).map(({ margins }) => ({
    margins,
    turns: new Float32Array(frames * 3),
  }));

  return ({ rises, turns }) => {
    const worldAt = (frame: number): Float64Array => {
      const world = plainWorld(frame);
      for (const node of nodes) world[node * MATRIX + 7] += rises[frame];
      for (let leg = 0; leg < legs.length; leg++) {
        const joints = legs[leg];
        place(world, joints[0], to);
        for (let bone = 0; bone < joints.length; bone++) {
          place(world, joints[bone], from);
          const radians = bone > 2 ? 0 : getVector(turns[leg], frame * LEG_SIZE + bone * 3, axis).length();
          if (radians > 0) turn.makeRotationAxis(axis.divideScalar(radians), radians);
          else turn.identity();
          if (bone + 1 < joints.length)
            place(world, joints[bone + 1], next)
              .sub(from)
              .applyMatrix4(turn)
              .add(to);
          for (const node of riders[leg][bone]) swing(world, node, turn, from, to);
          to.copy(next);
        }
      }
      return world;
    };
    const knownMargin = (foot: number, frame: number): number | undefined => {
      const { margins, turns: then } = skinned[foot];
      const now = getVector(turns[foot], frame * LEG_SIZE + 6, axis);
      if (now.distanceTo(getVector(then, frame * 3, from)) < SAME_TURN) return margins[frame];
      putVector(then, frame * 3, now);
      return undefined;
    };
    const soles = measureSoles(plain, worldAt, knownMargin);
    for (const [foot, { margins }] of soles.entries()) skinned[foot].margins = margins;
    return soles;
  };
}
