import { DEGREES, Euler, type EulerOrder, Matrix4, Quaternion, Vector3 } from '../../base/algebra.js';
import type { FBXNodeTransformData } from './babylon/index.js';
import { INHERIT_PER_AXIS, INHERIT_SKIP_PARENT } from './inheritance.js';
import { sampleLayers } from './layers.js';
import type { FbxModel, FbxScene } from './scene.js';
import type { Take } from './takes.js';

/** One model's local transform on every frame of a take, in glTF's units and axes. */
export interface BakedTransform {
  translation: Float32Array<ArrayBuffer>;
  rotation: Float32Array<ArrayBuffer>;
  scale: Float32Array<ArrayBuffer>;
  /** For a model that does not inherit scale the usual way: the inverse of its parent's, applied before `rotation`. */
  undoScale?: Float32Array<ArrayBuffer>;
}

/** FBX names an order by the axis that turns first, three.js by the one that turns last. */
const ORDERS: EulerOrder[] = ['ZYX', 'YZX', 'XZY', 'ZXY', 'YXZ', 'XYZ'];

const euler = new Euler();

export function toQuaternion(degrees: ArrayLike<number>, order = 0, out = new Quaternion()): Quaternion {
  return out.setFromEuler(
    euler.set(degrees[0] / DEGREES, degrees[1] / DEGREES, degrees[2] / DEGREES, ORDERS[order] ?? 'ZYX'),
  );
}

/** What a model applies to its mesh and not to its children. */
export function geometricMatrix(transform: FBXNodeTransformData): Matrix4 {
  const { geometricTranslation, geometricRotation, geometricScaling } = transform;
  return new Matrix4().compose(
    new Vector3(...geometricTranslation),
    toQuaternion(geometricRotation),
    new Vector3(...geometricScaling),
  );
}

/** Every model's transform through a take, or on a single frame at rest when there is none. */
export function bakeTransforms(scene: FbxScene, take?: Take): BakedTransform[] {
  const baked = scene.models.map((model) => bakeModel(model, scene.bakedUnit, take));
  applyInheritance(scene.models, baked);
  for (const [at, model] of scene.models.entries()) if (model.parent < 0) convertSpace(scene, baked[at]);
  return baked;
}

/** Every model's world matrix on a frame of what `bakeTransforms` gave. */
export function worldMatrices({ models }: FbxScene, baked: BakedTransform[], frame: number): Matrix4[] {
  const worlds: Matrix4[] = [];
  const vector = (values: Float32Array): Vector3 => new Vector3().fromArray(values, frame * 3);
  for (const [at, { translation, rotation, scale, undoScale }] of baked.entries()) {
    const local = new Matrix4().makeTranslation(vector(translation));
    if (undoScale) local.scale(vector(undoScale));
    local.multiply(
      new Matrix4().compose(new Vector3(), new Quaternion().fromArray(rotation, frame * 4), vector(scale)),
    );
    worlds.push(local.premultiply(worlds[models[at].parent] ?? new Matrix4()));
  }
  return worlds;
}

/** Pivots and offsets only move the origin, so the whole FBX chain reduces exactly to translate, rotate, scale. */
function bakeModel({ id, transform }: FbxModel, unit: number, take?: Take): BakedTransform {
  const times = take?.fileTimes ?? [0];
  const baked = {
    translation: new Float32Array(times.length * 3),
    rotation: new Float32Array(times.length * 4),
    scale: new Float32Array(times.length * 3),
  };
  const { rotationOrder, rotationPivot, rotationOffset, scalingPivot, scalingOffset } = transform;
  const before = toQuaternion(transform.preRotation);
  const after = toQuaternion(transform.postRotation).invert();
  const rotation = new Quaternion();
  const origin = new Vector3();
  // Each returns one array over and over, filled for the frame.
  const reader = (kind: 'T' | 'R' | 'S', rest: number[]): ((frame: number) => number[]) => {
    const parts = take && sampleLayers(take.layers, { target: id, kind, rest, rotationOrder }, times);
    const value = [...rest];
    return (frame) => {
      for (let k = 0; parts && k < 3; k++) value[k] = parts[k][frame];
      return value;
    };
  };
  const translationAt = reader('T', transform.translation);
  const anglesAt = reader('R', transform.rotation);
  const scaleAt = reader('S', transform.scale);

  for (let frame = 0; frame < times.length; frame++) {
    const translation = translationAt(frame);
    const scale = scaleAt(frame);
    toQuaternion(anglesAt(frame), rotationOrder, rotation).premultiply(before).multiply(after);
    for (let k = 0; k < 3; k++)
      origin.setComponent(k, scalingOffset[k] + scalingPivot[k] * (1 - scale[k]) - rotationPivot[k]);
    origin.applyQuaternion(rotation);
    for (let k = 0; k < 3; k++) {
      baked.translation[frame * 3 + k] =
        (translation[k] + rotationOffset[k] + rotationPivot[k] + origin.getComponent(k)) * unit;
      baked.scale[frame * 3 + k] = scale[k];
    }
    rotation.toArray(baked.rotation, frame * 4);
  }
  return baked;
}

/** For each model that inherits scale in an unusual mode, the model whose scale it takes; -1 if there is none. */
export function scaleSources(models: FbxModel[]): (number | undefined)[] {
  const sources: number[] = [];
  return models.map(({ parent, transform: { inheritType: mode } }, at) => {
    sources[at] = mode === INHERIT_SKIP_PARENT && parent >= 0 ? sources[parent] : parent;
    return parent >= 0 && (mode === INHERIT_PER_AXIS || mode === INHERIT_SKIP_PARENT) ? sources[at] : undefined;
  });
}

/**
 * In the two unusual modes the parent's scale moves the child's origin but does not shear it: the child takes the
 * scale along its own axes (RrSs), or takes only what the parent itself inherited (Rrs).
 */
function applyInheritance(models: FbxModel[], baked: BakedTransform[]): void {
  for (const [at, source] of scaleSources(models).entries()) {
    if (source === undefined) continue;
    const { parent } = models[at];
    const inherited = baked[source]?.scale;
    if (inherited) baked[at].scale = baked[at].scale.map((value, k) => value * inherited[k]);
    baked[at].undoScale = baked[parent].scale.map((value) => (value === 0 ? 1 : 1 / value));
  }
}

/** What takes a top-level model to glTF's space: a turn, and a scale that is negative if the file is left-handed. */
export function topSpaceOf({ axes, unit, bakedUnit }: FbxScene): { turn: Quaternion; factor: number } {
  const handedness = Math.sign(axes.determinant());
  const turn = new Quaternion().setFromRotationMatrix(axes.clone().scale(new Vector3().setScalar(handedness)));
  return { turn, factor: (handedness * unit) / bakedUnit };
}

/** Turns a top-level model into glTF's axes, so that no extra root node is needed. */
function convertSpace(scene: FbxScene, baked: BakedTransform): void {
  const { turn, factor } = topSpaceOf(scene);
  const vector = new Vector3();
  const rotation = new Quaternion();
  for (let frame = 0; frame * 3 < baked.scale.length; frame++) {
    vector
      .fromArray(baked.translation, frame * 3)
      .applyMatrix4(scene.axes)
      .multiplyScalar(Math.abs(factor))
      .toArray(baked.translation, frame * 3);
    rotation
      .fromArray(baked.rotation, frame * 4)
      .premultiply(turn)
      .toArray(baked.rotation, frame * 4);
  }
  baked.scale = baked.scale.map((value) => value * factor);
}
