import { degrees, length } from '../base/text.js';
import { type Fidelity, QUALITIES, type Quality, type Spread } from './outcome.js';
import { PART_NAMES } from './part-names.js';

/** Degrees: up to `unseen` a viewer cannot tell the result from its source, and past `wrong` it is another motion. */
interface Limits {
  unseen: Partial<Spread>;
  wrong: Partial<Spread>;
}

const LIMB: Limits = { unseen: { worst: 5 }, wrong: { mean: 3, worst: 10 } };
/** Where proportions differ, the legs are bent on purpose to keep the feet down. */
const REFITTED_LEG: Limits = { unseen: { worst: 5 }, wrong: { mean: 20, worst: 75 } };
const TORSO: Limits = { unseen: { worst: 5 }, wrong: { mean: 10, worst: 30 } };
const EXTREMITY: Limits = { unseen: { mean: 10 }, wrong: { mean: 30 } };
/** Rigs place the two joints of a neck up to 30° apart, and captured elbows bend as far off their hinge. */
const BY_BUILD: Limits = { unseen: { mean: 35 }, wrong: { mean: 50 } };
const BODY = { trunk: TORSO, shoulders: TORSO, pelvis: TORSO, neck: BY_BUILD, head: EXTREMITY, hands: EXTREMITY };

/** Degrees. A raised arm rolls a real collar bone by up to 50°. Past a quarter turn the skin round it is wrung. */
const [UNSEEN_ROLL, WRONG_ROLL] = [60, 90];

/** Metres at the reference height between a planted sole and the floor. */
const [UNSEEN_GAP, WRONG_GAP] = [0.01, 0.02];
/** Metres at the reference height by which a planted foot may drift from the source's course unseen. */
export const UNSEEN_SLIDE = 0.05;

/** Without one of these, a result is not known to be good. */
const ESSENTIAL = ['UpperArm', 'LowerArm', 'UpperLeg', 'LowerLeg', 'trunk', 'shoulders', 'pelvis', 'head'] as const;

export function worstQuality(qualities: Quality[]): Quality {
  return QUALITIES.find((quality) => qualities.includes(quality)) ?? 'poor';
}

export function unmeasuredIn({ limbs, body, floorError }: Fidelity): string[] {
  const lacking = ESSENTIAL.filter((part) => !(part in limbs || part in body)).map((part) => PART_NAMES[part]);
  return floorError === undefined ? [...lacking, 'contacts'] : lacking;
}

const exceeds = (spread: Spread, { mean = Infinity, worst = Infinity }: Partial<Spread>): boolean =>
  !(spread.mean <= mean && spread.worst <= worst);

function describeMiss(what: string, { mean, worst }: Spread, wrong: Partial<Spread>): string {
  const limits = wrong.worst ? `limits ${wrong.mean}° and ${wrong.worst}°` : `limit ${wrong.mean}° on average`;
  return `${what} is ${degrees(mean)} from the source’s on average and ${degrees(worst)} at worst (${limits})`;
}

export interface Circumstances {
  /** Whether the rigs are of like proportions. */
  isAlike: boolean;
  /** The target's size against the reference height. */
  scale: number;
  /** Whether a format says what the rotations are, so that limbs point as the target's own rest pose has them. */
  isPrescribed: boolean;
}

export function gradeFidelity(
  fidelity: Fidelity,
  { isAlike, scale, isPrescribed }: Circumstances,
): { quality: Quality; faults: string[] } {
  const limbLimits = (part: string): Limits =>
    part.endsWith('Leg') && !isAlike ? REFITTED_LEG : isPrescribed ? EXTREMITY : LIMB;
  const rowsOf = (table: Record<string, Spread>, measure: string, limitsOf: (part: string) => Limits) =>
    Object.entries(table).map(([part, spread]) => ({
      what: `the ${measure} of the ${PART_NAMES[part] ?? part}`,
      spread,
      ...limitsOf(part),
    }));
  const rows = [
    ...rowsOf(fidelity.limbs, 'direction', limbLimits),
    ...rowsOf(fidelity.body, 'direction', (part) => (isPrescribed ? BY_BUILD : BODY[part as keyof typeof BODY])),
    ...rowsOf(fidelity.twist, 'twist', () => BY_BUILD),
  ];
  const faults = rows
    .filter(({ spread, wrong }) => exceeds(spread, wrong))
    .map(({ what, spread, wrong }) => describeMiss(what, spread, wrong));
  const { floorError = 0, contactSlide = 0, collarRoll: { worst: roll } = { worst: 0 } } = fidelity;
  if (roll > WRONG_ROLL) faults.push(`a collar bone is wrung by ${degrees(roll)} (limit ${WRONG_ROLL}°)`);
  if (floorError > WRONG_GAP * scale)
    faults.push(`a planted sole is ${length(floorError)} off the floor (limit ${length(WRONG_GAP * scale)})`);

  if (faults.length > 0) return { quality: 'poor', faults };
  if (unmeasuredIn(fidelity).length > 0) return { quality: 'fair', faults };
  const feetShow = floorError > UNSEEN_GAP * scale || contactSlide > UNSEEN_SLIDE * scale;
  const shows = feetShow || roll > UNSEEN_ROLL || rows.some(({ spread, unseen }) => exceeds(spread, unseen));
  return { quality: shows ? 'good' : 'excellent', faults };
}

/**
 * The grade of the result, given that of its likeness to the source and what the gate found in the clip and in the file.
 * A faithful copy of a fault is still a fault.
 */
export function gradeWithGate(
  likeness: Quality,
  ofClip: { severity: string }[],
  ofFile: { severity: string }[],
): Quality {
  const has = (findings: { severity: string }[], severity: string): boolean =>
    findings.some((own) => own.severity === severity);
  if (has(ofClip, 'error')) return 'poor';
  return worstQuality([likeness, has(ofFile, 'error') ? 'fair' : has(ofClip, 'warning') ? 'good' : 'excellent']);
}

/** The pairing of joints in words. Its best grade is not printed, since it would be read as the result's. */
export function describePairing(quality: Quality): string {
  return quality === 'excellent' ? 'every main joint is paired' : `the pairing of joints is ${quality}`;
}
