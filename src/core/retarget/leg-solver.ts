import { DEGREES, Matrix3, Vector3 } from '../base/algebra.js';
import { getVector, putVector } from '../base/flat.js';

/**
 * Damped least squares for two legs and the height of the hips, on one frame.
 *
 * Every quantity is taken halfway between the source's pose and the result's. Swapping the two then only changes the
 * answer's sign, which is why a clip that is retargeted there and back comes home.
 *
 * It runs millions of times on a long take, so its data lie in flat arrays and it makes no objects.
 */

/** Numbers a frame in a series of a leg's thigh, shin and foot. Each is a world-space vector. */
export const LEG_SIZE = 9;

/** What one leg must do, on every frame. */
export interface LegGoals {
  /** Hip to knee, knee to ankle, and ankle to the ball of the foot. */
  bones: Float32Array;
  /** From where the sole would be with no correction to where it should be, xyz. */
  offsets: Float64Array;
  /** 1 for a sole on the floor, 0 for one that is free. */
  planted: Float64Array;
  /** How freely the foot pitches: 1 for a raised heel, and 0 for a flat foot, which must stay flat. */
  heels: Float64Array;
}

/** By frame. */
export interface Corrections {
  /** Of the hips, in world units. */
  rises: Float64Array;
  /** For each leg, the turns of its bones, each an axis times radians. */
  turns: Float64Array[];
}

/** Metres of miss that are worth a radian of turn, in height and along the floor. */
const [HEIGHT_GIVE, SLIDE_GIVE] = [0.055, 0.25];

/** How much more readily a foot pitches than a leg swings. */
const FOOT_FREEDOM = 1.5;
/** And how many times more again when the legs have reached their limit. */
const MOST_FOOT_RELIEF = 4;

const [first, second] = [new Vector3(), new Vector3()];

/** Adds `weight` times the outer product of a vector with itself. */
function addOuter({ elements: cells }: Matrix3, { x, y, z }: Vector3, weight: number): void {
  for (let row = 0; row < 3; row++) {
    const along = weight * (row === 0 ? x : row === 1 ? y : z);
    cells[row * 3] += along * x;
    cells[row * 3 + 1] += along * y;
    cells[row * 3 + 2] += along * z;
  }
}

/** One leg on one frame. It may swing as a whole, bend its knee, and pitch its foot. */
class Leg {
  readonly thigh = new Vector3();
  readonly shin = new Vector3();
  readonly foot = new Vector3();
  readonly offset = new Vector3();
  readonly stiffness = new Matrix3();
  /** Hip to ankle. */
  readonly #span = new Vector3();
  /** The axes of the knee and of the foot, each as long as costs the same, and how far each moves the sole. */
  readonly #hinge = new Vector3();
  readonly #hingeReach = new Vector3();
  readonly #pitch = new Vector3();
  readonly #pitchReach = new Vector3();
  #planted = 0.5;
  #relief = 0.5;

  load({ bones, offsets, planted, heels }: LegGoals, frame: number, left: Vector3): void {
    const at = frame * LEG_SIZE;
    const thigh = getVector(bones, at, this.#span);
    const shin = getVector(bones, at + 3, first);
    // A straight knee shows no hinge, so the line of the hips stands in for it.
    this.#hinge
      .crossVectors(thigh, shin)
      .divideScalar(thigh.length() * shin.length() || 1)
      .addScaledVector(left, 0.3)
      .projectOnPlane(thigh)
      .setLength(Math.SQRT1_2);
    this.#hingeReach.crossVectors(this.#hinge, second.subVectors(shin, thigh));
    this.#pitch.set(this.#hinge.x, 0, this.#hinge.z).setLength(FOOT_FREEDOM * heels[frame]);
    this.#pitchReach.crossVectors(this.#pitch, getVector(bones, at + 6, second));
    this.#span.add(shin);
    getVector(offsets, frame * 3, this.offset);
    this.#planted = planted[frame];
  }

  /** The inverse of J Jᵀ plus the damping, where J's columns are how far each freedom moves the sole. */
  stiffen(unit: number, leniency: number): void {
    const swing = this.#span.lengthSq() / 2;
    const slide = SLIDE_GIVE * unit * leniency * leniency * leniency;
    const height = HEIGHT_GIVE * unit * leniency;
    const level = swing + slide * slide;
    const relief = Math.min(leniency, MOST_FOOT_RELIEF);
    this.#relief = relief * relief;
    this.stiffness.set(level, 0, 0, 0, swing + (height * height) / Math.max(this.#planted, 1e-9), 0, 0, 0, level);
    addOuter(this.stiffness, this.#span, -0.5);
    addOuter(this.stiffness, this.#hingeReach, 1);
    addOuter(this.stiffness, this.#pitchReach, this.#relief);
    this.stiffness.invert();
  }

  /** Sets the turns of thigh, shin and foot. */
  turn(rise: number): void {
    const pull = first.set(this.offset.x, this.offset.y - rise, this.offset.z).applyMatrix3(this.stiffness);
    const swing = second.crossVectors(this.#span, pull).multiplyScalar(0.5);
    const bend = this.#hingeReach.dot(pull);
    this.thigh.copy(swing).addScaledVector(this.#hinge, -bend);
    this.shin.copy(swing).addScaledVector(this.#hinge, bend);
    this.foot.copy(this.#pitch).multiplyScalar(this.#relief * this.#pitchReach.dot(pull));
  }
}

/** What the body asks for on every frame. */
export interface Stances {
  /** From the right hip to the left, xyz. */
  across: Float32Array;
  /** How far the hips would rise of their own accord, and the metres from there that are worth a radian of turn. */
  rises: ArrayLike<number>;
  riseGives: ArrayLike<number>;
}

/** The best corrections that turn no thigh or shin by more than `limit` degrees. Misses are counted in `unit`s. */
export function solveLegs(
  goals: LegGoals[],
  { across, rises, riseGives }: Stances,
  unit: number,
  limit: number,
): Corrections {
  const frames = rises.length;
  const legs = goals.map(() => new Leg());
  const solved: Corrections = {
    rises: new Float64Array(frames),
    turns: legs.map(() => new Float64Array(frames * LEG_SIZE)),
  };
  const left = new Vector3();
  const most = (limit / DEGREES) ** 2;

  /** Misses are forgiven `leniency` times more than usual, slides first. Returns whether the turns are within the limit. */
  const solve = (frame: number, leniency: number): boolean => {
    // The rise is the mean of what the hips and each sole ask for, weighted by their stiffness.
    const give = riseGives[frame] * unit;
    let held = 1 / (give * give);
    let lift = held * rises[frame];
    for (const leg of legs) {
      leg.stiffen(unit, leniency);
      lift += first.copy(leg.offset).applyMatrix3(leg.stiffness).y;
      held += leg.stiffness.elements[4];
    }
    solved.rises[frame] = lift / held;
    let fits = true;
    for (const leg of legs) {
      leg.turn(solved.rises[frame]);
      fits &&= leg.thigh.lengthSq() <= most && leg.shin.lengthSq() <= most;
    }
    return fits;
  };

  for (let frame = 0; frame < frames; frame++) {
    getVector(across, frame * 3, left).normalize();
    for (let at = 0; at < legs.length; at++) legs[at].load(goals[at], frame, left);
    if (!solve(frame, 1)) {
      // Bisects for the least leniency that fits, as a power of two up to 64.
      let power = 6;
      for (let step = power / 2; step > 0.002; step /= 2) if (solve(frame, 2 ** (power - step))) power -= step;
      solve(frame, 2 ** power);
    }
    for (let at = 0; at < legs.length; at++) {
      putVector(solved.turns[at], frame * LEG_SIZE, legs[at].thigh);
      putVector(solved.turns[at], frame * LEG_SIZE + 3, legs[at].shin);
      putVector(solved.turns[at], frame * LEG_SIZE + 6, legs[at].foot);
    }
  }
  return solved;
}
