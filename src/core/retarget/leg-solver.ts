import { DEGREES, Matrix3, Vector3 } from '../base/algebra.js';

/**
 * Damped least squares for two legs and the height of the hips, on one frame.
 *
 * Every quantity is taken halfway between the source's pose and the result's. Swapping the two then only changes the
 * answer's sign, which is why a clip that is retargeted there and back comes home.
 */

export const BONES = ['thigh', 'shin', 'foot'] as const;
/** A world-space vector for each bone: the bone itself, or its turn as an axis times radians. */
export type PerBone = Record<(typeof BONES)[number], Vector3>;

export const perBone = (value: (bone: (typeof BONES)[number]) => Vector3): PerBone => ({
  thigh: value('thigh'),
  shin: value('shin'),
  foot: value('foot'),
});

export interface LegGoal {
  /** Hip to knee, knee to ankle, and ankle to the ball of the foot. */
  bones: PerBone;
  /** From where the sole would be with no correction to where it should be. */
  offset: Vector3;
  /** 1 for a sole on the floor, 0 for one that is free. */
  planted: number;
  /** How freely the foot pitches: 1 for a raised heel, and 0 for a flat foot, which must stay flat. */
  heel: number;
}

/** Metres of miss that are worth a radian of turn, in height and along the floor. */
const [HEIGHT_GIVE, SLIDE_GIVE] = [0.055, 0.25];

/** How much more readily a foot pitches than a leg swings. */
const FOOT_FREEDOM = 1.5;
/** And how many times more again when the legs have reached their limit. */
const MOST_FOOT_RELIEF = 4;

const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const NONE = new Vector3();

/** How far a leg's turns move its sole. */
export function soleShift(turns: PerBone, bones: PerBone): Vector3 {
  return BONES.reduce((sum, bone) => sum.add(turns[bone].clone().cross(bones[bone])), new Vector3());
}

/** The ways in which a leg may turn, each as far as costs the same. */
function freedoms({ bones: { thigh, shin }, heel }: LegGoal, left: Vector3, leniency: number): PerBone[] {
  const swings = AXES.map((axis) => axis.clone().multiplyScalar(Math.SQRT1_2));
  // A straight knee shows no hinge, so the line of the hips stands in for it.
  const hinge = thigh.clone().normalize().cross(shin.clone().normalize()).addScaledVector(left, 0.3);
  hinge.projectOnPlane(thigh).setLength(Math.SQRT1_2);

  return [
    ...swings.map((swing) => ({ thigh: swing, shin: swing, foot: NONE })),
    { thigh: hinge.clone().negate(), shin: hinge, foot: NONE },
    {
      thigh: NONE,
      shin: NONE,
      foot: hinge
        .clone()
        .setY(0)
        .setLength(FOOT_FREEDOM * heel * Math.min(leniency, MOST_FOOT_RELIEF)),
    },
  ];
}

export interface Stance {
  legs: LegGoal[];
  /** The unit vector across the hips. */
  left: Vector3;
  /** How far the hips would rise of their own accord, and the metres from there that are worth a radian of turn. */
  rise: number;
  riseGive: number;
}

export interface Correction {
  /** Of the hips, in world units. */
  rise: number;
  turns: PerBone[];
}

/** Misses are forgiven `leniency` times more than usual, slides first. */
function solve({ legs: goals, left, rise: preferred, riseGive }: Stance, unit: number, leniency: number): Correction {
  // A leg's `give` is J Jᵀ plus the damping, where J's columns are how far each of its freedoms moves the sole.
  const legs = goals.map((goal) => {
    const ways = freedoms(goal, left, leniency).map((turns) => ({ turns, reach: soleShift(turns, goal.bones) }));
    const level = (SLIDE_GIVE * unit * leniency ** 3) ** 2;
    const upright = (HEIGHT_GIVE * unit * leniency) ** 2 / Math.max(goal.planted, 1e-9);
    const give = new Matrix3(level, 0, 0, 0, upright, 0, 0, 0, level);
    for (const { reach } of ways)
      for (let cell = 0; cell < 9; cell++)
        give.elements[cell] += reach.getComponent(cell % 3) * reach.getComponent(Math.floor(cell / 3));
    return { ways, offset: goal.offset, stiffness: give.invert() };
  });
  // The rise is the mean of what the hips and each sole ask for, weighted by their stiffness.
  const held = (riseGive * unit) ** -2;
  const lift = legs.reduce(
    (sum, { offset, stiffness }) => sum + offset.clone().applyMatrix3(stiffness).y,
    held * preferred,
  );
  const rise = lift / legs.reduce((sum, { stiffness }) => sum + stiffness.elements[4], held);
  const turns = legs.map(({ ways, offset, stiffness }) => {
    const pull = new Vector3(offset.x, offset.y - rise, offset.z).applyMatrix3(stiffness);
    return perBone((bone) =>
      ways.reduce((sum, way) => sum.addScaledVector(way.turns[bone], way.reach.dot(pull)), new Vector3()),
    );
  });
  return { rise, turns };
}

/** The best correction that turns no thigh or shin by more than `limit` degrees. Misses are counted in `unit`s. */
export function solveLegs(stance: Stance, unit: number, limit: number): Correction {
  const fits = ({ turns }: Correction): boolean =>
    turns.every(({ thigh, shin }) => Math.max(thigh.length(), shin.length()) * DEGREES <= limit);
  let best = solve(stance, unit, 1);
  if (fits(best)) return best;
  // Bisects for the least leniency that fits, as a power of two up to 64.
  let power = 6;
  best = solve(stance, unit, 2 ** power);
  for (let step = power / 2; step > 0.002; step /= 2) {
    const candidate = solve(stance, unit, 2 ** (power - step));
    if (fits(candidate)) [best, power] = [candidate, power - step];
  }
  return best;
}
