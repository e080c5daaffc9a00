// What retargeting says of its own result. These types are public, so they import none of the engine's.

/** Worst first. */
export const QUALITIES = ['poor', 'fair', 'good', 'excellent'] as const;

export type Quality = (typeof QUALITIES)[number];

export interface Mapping {
  quality: Quality;
  families: { source: string; target: string };
  /** Critical roles that one rig or the other lacks. */
  missing: string[];
  /** Names of the deforming joints that take no part. */
  unmapped: { source: string[]; target: string[] };
}

/** Degrees between source and result, over both sides and all frames. */
export interface Spread {
  mean: number;
  worst: number;
}

export type Limb = 'UpperArm' | 'LowerArm' | 'UpperLeg' | 'LowerLeg';
export type BodyPart = 'trunk' | 'shoulders' | 'pelvis' | 'neck' | 'head' | 'hands';
export type Twist = 'arms' | 'palms' | 'legs' | 'feet';

/** How closely a result follows its source. What cannot be measured, for lack of a joint or of a bend, is absent. */
export interface Fidelity {
  /** Between the directions of the same bone on the two rigs. */
  limbs: Partial<Record<Limb, Spread>>;
  body: Partial<Record<BodyPart, Spread>>;
  /** About each limb's own length. */
  twist: Partial<Record<Twist, Spread>>;
  /** Of the result's collar bones about their own length. It is from their rest, since a capture does not show the source's. */
  collarRoll?: Spread;
  /** Metres: the furthest that a planted foot drifts from the source's course during one contact. */
  contactSlide?: number;
  /** Metres: the furthest that a sole is from the source's height, on the frames when the source's is on the floor. */
  floorError?: number;
}

export interface SourceOutcome extends Mapping {
  path: string;
  /** How well the joints were paired. `quality` is the worst of this and of the clips' own. */
  mappingQuality: Quality;
  /** Whether the skeletons were the same, so that clips were only bound by name. */
  boundByName: boolean;
  /** Degrees by which each role was turned to reach the shared T-pose, where over 2. */
  corrections: Record<'source' | 'target', Record<string, number>>;
  /** Degrees about the vertical, and the ratio of hip heights. */
  turn: number;
  scale: number;
  clips: {
    name: string;
    fidelity: Fidelity;
    /** By its measurements and the gate's findings. A clip with a fault or an error is poor. */
    quality: Quality;
    /** How it fails its own measurements, if it does. */
    faults: string[];
    /** What was done besides moving the body. */
    notes: string[];
    /** Of the rules that warn of it or fail it, those that report on the source clip too. */
    inSource: string[];
    sheet?: string;
  }[];
}
