import { Quaternion, Vector3 } from '../../../base/algebra.js';
import { extractNodeTransform, type FBXNodeTransformData } from '../../../formats/fbx/babylon/index.js';
import { scaleSources, topSpaceOf, toQuaternion } from '../../../formats/fbx/transforms.js';
import { ORDERS } from '../../euler.js';
import type { Sampler } from '../../sampler.js';
import { type Curve, eulerCurves, straightCurves } from '../curves.js';
import type { TRANSFORMS } from '../takes.js';
import type { Fit } from './fit.js';
import type { AddedJoint } from './hierarchy.js';
import type { Original } from './original.js';

// The inverse of formats/fbx/transforms.ts: from a clip's tracks to the values of a model's own three properties.

export type Path = keyof typeof TRANSFORMS;

/** A model, and the nodes that stand for it in the result. */
export interface Target {
  id: bigint;
  transform: FBXNodeTransformData;
  node: number;
  helper?: number;
  /** Its nodes in the original's rig. An added joint has none. */
  before?: { node: number; helper?: number };
  isTop: boolean;
  /** If it inherits scale in an unusual mode: its parent, and the model whose scale it takes. */
  inherits?: { parent: Target; source?: Target };
}

export function targetsOf({ scene, models }: Original, { places }: Fit, joints: AddedJoint[]): Target[] {
  const sources = scaleSources(scene.models);
  const targets: Target[] = [];
  for (const [at, { parent, transform }] of scene.models.entries()) {
    const { id, ...before } = models[at];
    const source = sources[at];
    const inherits = source === undefined ? undefined : { parent: targets[parent], source: targets[source] };
    targets.push({
      id,
      transform,
      before,
      node: places[before.node],
      helper: places[before.helper ?? -1],
      isTop: parent < 0,
      inherits,
    });
  }
  const transform = extractNodeTransform({ name: 'Model', properties: [], children: [] }, undefined);
  const added = joints.map(({ id, node, parent }) => ({ id, node, transform, isTop: parent < 0 }));
  return [...targets.filter(({ node }) => node >= 0), ...added];
}

/** Whether a model's origin moves as it turns or scales. */
export const hasPivot = ({ transform: { rotationPivot, scalingPivot, scalingOffset } }: Target): boolean =>
  [...rotationPivot, ...scalingPivot, ...scalingOffset].some((value) => value !== 0);

/** One clip, as the models' properties. */
export class Locals {
  readonly #sampler: Sampler;
  readonly #unit: number;
  /** From glTF's space to the file's, for the models at the top. */
  readonly #turn: Quaternion;
  readonly #factor: number;
  readonly #wholeScales = new Map<Target, { times: Float32Array; values: Float64Array }>();

  constructor({ scene }: Original, sampler: Sampler) {
    const { turn, factor } = topSpaceOf(scene);
    [this.#sampler, this.#unit, this.#turn, this.#factor] = [sampler, scene.bakedUnit, turn.invert(), 1 / factor];
  }

  /** `near` are the angles that a rotation is to start close to. */
  curvesOf(target: Target, path: Path, near: number[]): Curve[] {
    const { node, helper, transform } = target;
    const times = helper === undefined ? this.#sampler.momentsOf(node) : this.#sampler.momentsOf(node, helper);
    const seconds = Array.from(times, (time) => this.#sampler.secondOf(time));
    if (path === 'scale') return straightCurves(seconds, this.#scales(target, times), 3);
    if (path === 'translation') return straightCurves(seconds, this.#translations(target, times), 3);
    const [before, after] = [toQuaternion(transform.preRotation).invert(), toQuaternion(transform.postRotation)];
    const rotations = this.#rotations(target, times).map((rotation) => rotation.premultiply(before).multiply(after));
    return eulerCurves(seconds, rotations, ORDERS[transform.rotationOrder] ?? ORDERS[0], near);
  }

  /** With the pre- and post-rotation in them. A joint that is added at the top has the file's axes, and not glTF's. */
  #rotations({ node, isTop, before }: Target, times: Float32Array): Quaternion[] {
    const values = this.#sampler.sample(node, 'rotation', times);
    const back = this.#turn.clone().invert();
    return Array.from(times, (_, key) => {
      const rotation = new Quaternion().fromArray(values, key * 4).normalize();
      if (isTop) rotation.premultiply(this.#turn);
      return isTop && !before ? rotation.multiply(back) : rotation;
    });
  }

  /** With what the model inherits in an unusual mode. */
  #wholeScale(target: Target, times: Float32Array): Float64Array {
    const known = this.#wholeScales.get(target);
    if (known?.times === times) return known.values;
    const { node, helper, isTop, before, inherits } = target;
    const undone = inherits && helper === undefined ? this.#wholeScale(inherits.parent, times) : undefined;
    const factor = isTop && before ? this.#factor : 1;
    const values = Float64Array.from(
      this.#sampler.sample(node, 'scale', times),
      (value, at) => value * factor * (undone?.[at] || 1),
    );
    this.#wholeScales.set(target, { times, values });
    return values;
  }

  #scales(target: Target, times: Float32Array): Float64Array {
    const { inherits, transform } = target;
    const inherited = inherits?.source && this.#wholeScale(inherits.source, times);
    const whole = this.#wholeScale(target, times);
    // Under a scale of 0, any scale shows the same.
    return inherited
      ? whole.map((value, at) => (inherited[at] ? value / inherited[at] : transform.scale[at % 3]))
      : whole;
  }

  #translations(target: Target, times: Float32Array): Float64Array {
    const { node, helper, isTop, transform } = target;
    const { rotationOffset, rotationPivot, scalingOffset, scalingPivot } = transform;
    const values = Float64Array.from(this.#sampler.sample(node, 'translation', times));
    if (helper !== undefined) {
      const [offsets, scales] = (['translation', 'scale'] as const).map((path) =>
        this.#sampler.sample(helper, path, times),
      );
      for (let at = 0; at < values.length; at++) values[at] = offsets[at] + scales[at] * values[at];
    }
    const pivoted = hasPivot(target) && {
      rotations: this.#rotations(target, times),
      scales: this.#scales(target, times),
    };
    const [place, origin] = [new Vector3(), new Vector3()];
    for (let key = 0; key < times.length; key++) {
      place.fromArray(values, key * 3).divideScalar(this.#unit);
      if (isTop) place.applyQuaternion(this.#turn).multiplyScalar(this.#factor);
      if (pivoted) {
        for (let k = 0; k < 3; k++)
          origin.setComponent(
            k,
            scalingOffset[k] + scalingPivot[k] * (1 - pivoted.scales[key * 3 + k]) - rotationPivot[k],
          );
        place.sub(origin.applyQuaternion(pivoted.rotations[key]));
      }
      for (let k = 0; k < 3; k++) values[key * 3 + k] = place.getComponent(k) - rotationOffset[k] - rotationPivot[k];
    }
    return values;
  }
}
