import { DEGREES, Matrix4, type Quaternion, Vector3 } from '../base/algebra.js';
import { MATRIX } from '../motion/model.js';

/** A rotation as a twist about a bone, then the shortest swing of that bone. Degrees. */
export interface SwingTwist {
  /** The swing's part towards the `front` axis, and towards the `side` axis. Their hypotenuse is the whole swing. */
  flexion: number;
  side: number;
  /** From -180 to 180, by the right-hand rule about the bone. */
  twist: number;
}

/** Three unit vectors at right angles, of either handedness. */
export interface JointAxes {
  bone: Vector3;
  front: Vector3;
  side: Vector3;
}

/** The whole swing, from its two parts. */
export const swing = (flexion: number, side: number): number => Math.sqrt(flexion * flexion + side * side);

const swung = new Vector3();

export function swingTwist(rotation: Quaternion, { bone, front, side }: JointAxes, out: SwingTwist): SwingTwist {
  swung.copy(bone).applyQuaternion(rotation);
  const towardsFront = swung.dot(front);
  const towardsSide = swung.dot(side);
  const sine = Math.sqrt(towardsFront * towardsFront + towardsSide * towardsSide);
  const whole = Math.atan2(sine, swung.dot(bone)) * DEGREES;
  // A bone that is turned right back has swung no one way.
  out.flexion = sine > 0 ? (whole * towardsFront) / sine : whole;
  out.side = sine > 0 ? (whole * towardsSide) / sine : 0;
  const along = rotation.x * bone.x + rotation.y * bone.y + rotation.z * bone.z;
  out.twist = 2 * Math.atan2(rotation.w < 0 ? -along : along, Math.abs(rotation.w)) * DEGREES;
  return out;
}

/** The inverse of `swingTwist`, as xyzw in axes where the front is X, the side is Y and the bone is Z. */
export function writeRotation(flexion: number, side: number, twist: number, out: Float32Array, at: number): void {
  const whole = swing(flexion, side);
  const scale = whole > 0 ? Math.sin(whole / DEGREES / 2) / whole : 0;
  const [x, y, w] = [-side * scale, flexion * scale, Math.cos(whole / DEGREES / 2)];
  const [cosine, sine] = [Math.cos(twist / DEGREES / 2), Math.sin(twist / DEGREES / 2)];
  out[at] = x * cosine + y * sine;
  out[at + 1] = y * cosine - x * sine;
  out[at + 2] = w * sine;
  out[at + 3] = w * cosine;
}

/** A direction in a node's space, as a world vector whose length is the node's scale along it. */
export function carried(world: Float64Array, node: number, { x, y, z }: Vector3, out: Vector3): Vector3 {
  const at = node * MATRIX;
  return out.set(
    world[at] * x + world[at + 1] * y + world[at + 2] * z,
    world[at + 4] * x + world[at + 5] * y + world[at + 6] * z,
    world[at + 8] * x + world[at + 9] * y + world[at + 10] * z,
  );
}

const basis = new Matrix4();

/** The rotation that takes the world's X and Y to where a node carries `left` and `up`. NaN if it has no volume. */
export function attitudeOf(
  world: Float64Array,
  { node, left, up }: { node: number; left: Vector3; up: Vector3 },
  out: Quaternion,
): Quaternion {
  // It runs for every joint on every frame, so the columns are written in place: X, then Y as carried, Z, and Y squared up.
  const m = basis.elements;
  for (let row = 0, at = node * MATRIX; row < 3; row++, at += 4) {
    m[row] = world[at] * left.x + world[at + 1] * left.y + world[at + 2] * left.z;
    m[4 + row] = world[at] * up.x + world[at + 1] * up.y + world[at + 2] * up.z;
  }
  m[8] = m[1] * m[6] - m[2] * m[5];
  m[9] = m[2] * m[4] - m[0] * m[6];
  m[10] = m[0] * m[5] - m[1] * m[4];
  const x = Math.sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]);
  const z = Math.sqrt(m[8] * m[8] + m[9] * m[9] + m[10] * m[10]);
  for (let row = 0; row < 3; row++) {
    m[row] /= x;
    m[8 + row] /= z;
  }
  m[4] = m[9] * m[2] - m[10] * m[1];
  m[5] = m[10] * m[0] - m[8] * m[2];
  m[6] = m[8] * m[1] - m[9] * m[0];
  return out.setFromRotationMatrix(basis);
}
