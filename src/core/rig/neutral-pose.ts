import { DEGREES, Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { restPosition, rotationAt } from '../motion/kinematics.js';
import { commonAncestor, lineage, type Model, POSE, type Rig } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { poseOf, type RigPose } from './bind-pose.js';
import { BodyFrame } from './body-frame.js';
import { MOMENT, type PoseSample, poseSamplesOf } from './pose-samples.js';
import { type Role, SIDES, type Side } from './roles.js';

// A humanoid's neutral pose, worked out from how it moves.
//
// Each joint is given two directions that are known in the neutral pose: along its bone, and the body's left or the hinge
// of its limb. Every sample shows them in the world; taken into the joint's own space and averaged, they fix its rotation.
// Only positions and world rotations are read, so the joints' own axes do not matter.

const [LEFT, UP, FORWARD] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
/** A limb that never bends has no hinge to show; the way that hinges lie in a hanging limb counts as a bend of this sine. */
const HINGE_PRIOR = 0.03;
/** Radians a second. A foot that turns faster is rolling or swinging, and not flat. */
const FLAT_FOOT_TURN = 0.5;
/** Shares of a leg's length between which an ankle stands over the floor, and the usual one. */
const [LOWEST_ANKLE, USUAL_ANKLE, HIGHEST_ANKLE] = [0.05, 0.09, 0.17];

interface Sample extends PoseSample {
  body: BodyFrame;
  /** Upright frames say most of how a body stands. */
  weight: number;
}

/** A direction as each sample shows it, weighted by its length, and as the neutral pose has it. */
type Cue = [seen: (sample: Sample) => Vector3, neutral: Vector3];

function basis(first: Vector3, second: Vector3): Quaternion {
  const x = first.clone().normalize();
  const y = second.clone().projectOnPlane(x).normalize();
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y)));
}

/** The world rotation of a joint that meets the first cue exactly and the second as nearly as it then can. */
function rotationFrom(samples: Sample[], node: number, cues: [Cue, Cue]): Quaternion | undefined {
  const own = [new Vector3(), new Vector3()];
  for (const sample of samples) {
    const toJoint = rotationAt(sample.world, node).invert();
    for (const [at, [seen]] of cues.entries())
      own[at].addScaledVector(seen(sample).clone().applyQuaternion(toJoint), sample.weight);
  }
  const isDetermined = own[0].clone().normalize().cross(own[1].clone().normalize()).length() > 1e-3;
  return isDetermined ? basis(cues[0][1], cues[1][1]).multiply(basis(own[0], own[1]).invert()) : undefined;
}

/** Each node's mean local pose. Rotations are summed in one hemisphere and normalised. */
function meanPose(rig: Rig, samples: Sample[]): Float64Array {
  const mean = new Float64Array(rig.rest.length);
  const total = samples.reduce((sum, { weight }) => sum + weight, 0);
  for (const { local, weight } of samples) {
    for (let at = 0; at < mean.length; at += POSE) {
      let dot = 0;
      for (let k = 3; k < 7; k++) dot += mean[at + k] * local[at + k];
      for (let k = 0; k < POSE; k++)
        mean[at + k] += ((k >= 3 && k < 7 && dot < 0 ? -weight : weight) * local[at + k]) / total;
    }
  }
  for (let at = 0; at < mean.length; at += POSE)
    new Quaternion()
      .fromArray(mean, at + 3)
      .normalize()
      .toArray(mean, at + 3);
  return mean;
}

/** The samples, weighted by how surely a foot lies flat: it does not turn, its shin stands, and it is the lower foot. */
function flatFooted(samples: Sample[], foot: number, side: Side): Sample[] {
  return samples.map((sample) => {
    const { body } = sample;
    const turn = rotationAt(sample.world, foot).angleTo(rotationAt(sample.next, foot)) / MOMENT;
    const shin = body.at(`${side}LowerLeg`).sub(body.at(`${side}Foot`));
    const raised =
      (body.at(`${side}Foot`).y - Math.min(body.at('leftFoot').y, body.at('rightFoot').y)) / (0.05 * shin.length());
    const weight = (Math.max(shin.normalize().y, 0.1) ** 8 / (1 + (turn / FLAT_FOOT_TURN) ** 4)) * Math.exp(-raised);
    return { ...sample, weight: weight + 1e-12 };
  });
}

function limbCues(side: Side): [Role, [Cue, Cue]][] {
  const out = side === 'left' ? LEFT : LEFT.clone().negate();
  const down = UP.clone().negate();
  // Elbows bend forward and knees back, so in a hanging limb their hinges point right and left.
  const limbs = [
    { parts: ['UpperArm', 'LowerArm', 'Hand'], along: out, hinge: out.clone().cross(FORWARD), prior: -HINGE_PRIOR },
    { parts: ['UpperLeg', 'LowerLeg', 'Foot'], along: down, hinge: LEFT, prior: HINGE_PRIOR },
  ] as const;
  return limbs.flatMap(({ parts, along, hinge, prior }) => {
    const bone = (body: BodyFrame, at: number): Vector3 => body.bone(`${side}${parts[at]}`, `${side}${parts[at + 1]}`);
    const bend: Cue = [({ body }) => bone(body, 0).cross(bone(body, 1)).addScaledVector(body.left, prior), hinge];
    return [0, 1].map((at): [Role, [Cue, Cue]] => [
      `${side}${parts[at]}`,
      [[({ body }) => bone(body, at), along], bend],
    ]);
  });
}

/** World rotations of the joints that the motion can orient, for a body that faces +Z. */
function neutralRotations(rig: Rig, joints: Map<Role, number>, samples: Sample[]): Map<number, Quaternion | undefined> {
  const nodeOf = (role: Role): number => joints.get(role) as number;
  const rotations = new Map<number, Quaternion | undefined>();
  const line = lineage(rig, nodeOf('head'));
  const trunk = line.slice(0, line.indexOf(nodeOf('hips')) + 1).reverse();
  const chest = Math.max(
    trunk.indexOf(
      commonAncestor(
        rig,
        SIDES.map((side) => nodeOf(`${side}UpperArm`)),
      ),
    ),
    0,
  );
  for (const [at, node] of (trunk.length > 0 ? trunk : [nodeOf('hips')]).entries()) {
    const left: Cue = [
      ({ body }) => body.hipLine.clone().lerp(body.shoulderLine, Math.min(at / (chest || 1), 1)),
      LEFT,
    ];
    // People keep their heads level however the trunk leans or the shoulders slope.
    const up: Cue = [({ body }) => (at > chest && body.up.y > 0.8 ? UP : body.up), UP];
    rotations.set(node, rotationFrom(samples, node, at > chest ? [up, left] : [left, up]));
  }
  for (const side of SIDES) {
    for (const [role, cues] of limbCues(side)) rotations.set(nodeOf(role), rotationFrom(samples, nodeOf(role), cues));
    const [foot, toes] = [nodeOf(`${side}Foot`), joints.get(`${side}Toes`)];
    const ahead = ({ body }: Sample): Vector3 =>
      toes === undefined ? body.hipLine.clone().cross(UP) : body.bone(`${side}Foot`, `${side}Toes`);
    const flat = flatFooted(samples, foot, side);
    for (const node of toes === undefined ? [foot] : [foot, toes])
      rotations.set(
        node,
        rotationFrom(flat, node, [
          [() => UP, UP],
          [ahead, FORWARD],
        ]),
      );
  }
  return rotations;
}

/** How high the ankles stand over the floor: as the clips show it, if that is a height which ankles have. */
function ankleHeight(joints: Map<Role, number>, samples: Sample[], legLength: number): number {
  const standing = SIDES.flatMap((side) =>
    flatFooted(samples, joints.get(`${side}Foot`) as number, side).map(({ body, weight }) => [
      body.at(`${side}Foot`).y,
      weight,
    ]),
  );
  const shown =
    standing.reduce((sum, [height, weight]) => sum + height * weight, 0) /
    standing.reduce((sum, [, weight]) => sum + weight, 0);
  return shown > LOWEST_ANKLE * legLength && shown < HIGHEST_ANKLE * legLength ? shown : USUAL_ANKLE * legLength;
}

/**
 * A T-pose that faces `facing` degrees from +Z. It stands on the floor, unless the rig has its hips at the origin, as most
 * BVH files do: then they stay there, since such a file says nothing of where its soles are.
 */
export function neutralPose(
  model: Model,
  joints: Map<Role, number>,
  facing: number,
  poses = poseSamplesOf(model),
): RigPose {
  const { rig } = model;
  const samples = poses.map((sample): Sample => {
    const body = new BodyFrame(joints, sample.world);
    return { ...sample, body, weight: Math.max(body.up.y, 0.3) ** 16 };
  });
  const hips = joints.get('hips') as number;
  const local = meanPose(rig, samples);
  for (const node of lineage(rig, hips).slice(1))
    local.set(rig.rest.subarray(node * POSE, (node + 1) * POSE), node * POSE);
  const editor = new PoseEditor(rig).load(local);
  const turn = new Quaternion().setFromAxisAngle(UP, facing / DEGREES);
  for (const [node, rotation] of [...neutralRotations(rig, joints, samples)].sort(([a], [b]) => a - b))
    if (rotation) editor.setRotation(node, rotation.premultiply(turn));

  const [{ body }] = samples;
  const shinLength = body.at('leftLowerLeg').distanceTo(body.at('leftFoot'));
  const legLength = body.at('leftUpperLeg').distanceTo(body.at('leftLowerLeg')) + shinLength;
  const under = (side: Side): Vector3 =>
    editor.position(joints.get(`${side}LowerLeg`) as number).addScaledVector(UP, -shinLength);
  const isAtOrigin = Math.abs(restPosition(rig, hips).y) < LOWEST_ANKLE * legLength;
  const height = isAtOrigin ? 0 : editor.position(hips).y - under('left').y + ankleHeight(joints, samples, legLength);
  editor.setPosition(hips, new Vector3(0, height, 0));
  // Feet that hang on the root, as in rigs animated by IK, do not follow their legs.
  for (const side of SIDES) editor.setPosition(joints.get(`${side}Foot`) as number, under(side));
  return poseOf(rig, editor.local);
}
