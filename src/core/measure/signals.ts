import { DEGREES } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { isPointer } from '../formats/clip.js';
import { quaternionAngle, sampleTrack } from '../motion/interpolate.js';
import { parentScale } from '../motion/kinematics.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { Character } from '../rig/character.js';
import { propReachOf, REFERENCE_HEIGHT, reachOf, scaleOf } from '../rig/size.js';
import { maskedIn, type SampledClip } from './sampled-clip.js';

/** Exporters leave this much float noise in channels that nobody animated, in signal units. */
const CHANNEL_NOISE = 0.02;
/** The same for scales and morph weights, in percent a frame. */
const PERCENT_NOISE = 0.002;

export type Vector = [number, number, number];

/** A centimetre counts as this many degrees, so that one limit serves both: the turn that moves a 57 cm limb's tip as far. */
const DEGREES_PER_METRE = 100;

const carriersOf = lazy((character: Character) => new Set(lineage(character.model.rig, bodyOf(character).hips)));

/**
 * The rotation or position of one joint against its parent, with change measured in degrees or in centimetres on a
 * character of the reference height. Faults are made in these channels, so this is where they are looked for.
 */
export class Signal {
  readonly node: number;
  readonly isRotation: boolean;
  /** Whether it moves the whole body: it belongs to the hips or to a node above them. */
  readonly isRoot: boolean;
  /** How much of the body shows it, as a share of the character's size. */
  readonly reach: number;
  /** Whether it moves a prop, and not the body. Its reach is then the prop's. */
  readonly isProp: boolean;
  readonly #frames: number;
  #steps?: Float32Array;
  readonly #values: Float32Array;
  readonly #factor: number;
  readonly #worldUnits: number;

  constructor(clip: SampledClip, node: number, path: 'rotation' | 'translation', values: Float32Array) {
    const { character } = clip;
    this.node = node;
    this.isRotation = path === 'rotation';
    this.isRoot = carriersOf(character).has(node);
    this.isProp = !bodyOf(character).drivers.has(node);
    this.reach = this.isProp ? (propReachOf(character).get(node) ?? 0) : reachOf(character)[node];
    this.#frames = clip.frames;
    this.#values = values;
    this.#worldUnits = scaleOf(character) / DEGREES_PER_METRE;
    this.#factor = parentScale(character.model.rig, node) / this.#worldUnits;
  }

  /** The size of the step into each frame from the one before; 0 on frame 0. */
  get steps(): Float32Array {
    if (this.#steps) return this.#steps;
    this.#steps = new Float32Array(this.#frames);
    for (let frame = 1; frame < this.#frames; frame++) this.#steps[frame] = this.distance(frame - 1, frame);
    return this.#steps;
  }

  /** The size of the change between two frames. */
  distance(a: number, b: number): number {
    const v = this.#values;
    if (this.isRotation) return quaternionAngle(v, a * 4, v, b * 4) * DEGREES;
    return (
      Math.sqrt((v[a * 3] - v[b * 3]) ** 2 + (v[a * 3 + 1] - v[b * 3 + 1]) ** 2 + (v[a * 3 + 2] - v[b * 3 + 2]) ** 2) *
      this.#factor
    );
  }

  /** The change from frame `a` to frame `b`, in the parent's space; for a rotation, its axis times its angle. */
  change(a: number, b: number): Vector {
    const v = this.#values;
    if (!this.isRotation) {
      return [
        (v[b * 3] - v[a * 3]) * this.#factor,
        (v[b * 3 + 1] - v[a * 3 + 1]) * this.#factor,
        (v[b * 3 + 2] - v[a * 3 + 2]) * this.#factor,
      ];
    }
    const i = a * 4;
    const j = b * 4;
    const x = v[i + 3] * v[j] - v[i] * v[j + 3] - v[j + 1] * v[i + 2] + v[j + 2] * v[i + 1];
    const y = v[i + 3] * v[j + 1] - v[i + 1] * v[j + 3] - v[j + 2] * v[i] + v[j] * v[i + 2];
    const z = v[i + 3] * v[j + 2] - v[i + 2] * v[j + 3] - v[j] * v[i + 1] + v[j + 1] * v[i];
    const w = v[i] * v[j] + v[i + 1] * v[j + 1] + v[i + 2] * v[j + 2] + v[i + 3] * v[j + 3];
    const sine = Math.sqrt(x * x + y * y + z * z);
    const factor = sine > 0 ? ((w < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(w)) * DEGREES) / sine : 0;
    return [x * factor, y * factor, z * factor];
  }

  /** An amount of this signal as a finding states it. */
  express(amount: number): { value: number; unit: 'deg' | 'm' } {
    return this.isRotation ? { value: amount, unit: 'deg' } : { value: amount * this.#worldUnits, unit: 'm' };
  }
}

export const norm = (a: Vector): number => Math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const minus = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

function movingSignals(clip: SampledClip, isWanted: (node: number) => boolean): Signal[] {
  return clip.motion.channels.flatMap(({ node, path, values, moves }) => {
    if (!moves || path === 'scale' || path === 'weights' || !isWanted(node)) return [];
    if (maskedIn(clip)?.has(node) === false) return [];
    const signal = new Signal(clip, node, path, values);
    for (let frame = 1; frame < clip.frames; frame++) if (signal.distance(0, frame) > CHANNEL_NOISE) return [signal];
    return [];
  });
}

/** The moving channels of the joints whose motion shows on the body. Controls and prop joints are left out. */
export const signalsOf = lazy((clip: SampledClip): Signal[] =>
  movingSignals(clip, (node) => bodyOf(clip.character).drivers.has(node)),
);

/** The moving channels that only props follow. */
export const propSignalsOf = lazy((clip: SampledClip): Signal[] =>
  movingSignals(clip, (node) => !bodyOf(clip.character).drivers.has(node) && propReachOf(clip.character).has(node)),
);

/** Each of the body's signals with its steps. */
export const stepsOf = lazy(
  (clip: SampledClip): Map<Signal, Float32Array> => new Map(signalsOf(clip).map((signal) => [signal, signal.steps])),
);

/** Per frame, the values of what plays beside the joints: scales, morph weights, a VRMA's face, and pointers' targets. */
function otherSeriesOf({ character, motion }: SampledClip): { values: Float32Array; size: number }[] {
  const { expressions } = character.model.rig;
  return [
    ...motion.channels.filter(
      ({ node, path, moves }) => moves && (path === 'scale' || path === 'weights' || expressions.includes(node)),
    ),
    ...motion.clip.otherTracks
      .filter(isPointer)
      .map((track) => ({ values: sampleTrack(track, motion.timeline.times), size: track.size })),
  ];
}

/** Per frame, the largest step into it by anything that plays, in signal units per thirtieth of a second. */
export const busiestStepsOf = lazy((clip: SampledClip): Float32Array => {
  const activity = new Float32Array(clip.frames);
  const rate = clip.fps / 30;
  for (const steps of stepsOf(clip).values()) {
    for (let frame = 1; frame < clip.frames; frame++) activity[frame] = Math.max(activity[frame], steps[frame] * rate);
  }
  for (const { values, size } of otherSeriesOf(clip)) {
    for (let at = size; at < values.length; at++) {
      const percent = (100 * Math.abs(values[at] - values[at - size])) / Math.max(Math.abs(values[at]), 1);
      const frame = Math.floor(at / size);
      if (percent > PERCENT_NOISE) activity[frame] = Math.max(activity[frame], percent * rate);
    }
  }
  return activity;
});

/** How far a change of `amount` in a signal carries the body that shows it, as a share of the character's size. */
export function sweepBy({ isRotation, reach }: Signal, amount: number): number {
  return isRotation ? 2 * reach * Math.sin(Math.min(amount, 180) / DEGREES / 2) : amount / (100 * REFERENCE_HEIGHT);
}
