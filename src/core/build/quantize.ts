// Rounds numbers so that meshopt's codec finds less to store. Positions and keys stay floats, on a grid of a power of two,
// so no node and no inverse bind matrix has to make up for a change of scale, and parts go on sharing one skin.

import type { Document, Primitive } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRMeshQuantization } from '@gltf-transform/extensions';
import type { Clip, Track } from '../formats/clip.js';
import { floats } from '../formats/gltf/accessors.js';
import { sceneNodes } from '../motion/extract.js';
import { matrixAt, parentScale, restWorld } from '../motion/kinematics.js';
import type { Model } from '../motion/model.js';
import { boundSkeleton } from './bound-skeleton.js';
import { attributesOf, primitivesOf, setValues } from './vertices.js';

/** The grid of lengths as a share of the character's size, and of numbers without a unit: quaternions, scales, weights. */
const [LENGTH_STEP, UNIT_STEP] = [2 ** -15, 2 ** -15];
/** On a coarser grid, quaternions stray from unit length by enough to scale a limb, and slow motion goes in steps. */
const COARSEST_KEY_STEP = 2 ** -12;

function onGrid(values: Float32Array, step: number): Float32Array<ArrayBuffer> {
  const grid = 2 ** Math.floor(Math.log2(step));
  // Adding 0 turns -0 into 0, whose bytes are the same as its neighbours'.
  return Float32Array.from(values, (value) =>
    grid > 0 && grid < Infinity ? Math.round(value / grid) * grid + 0 : value,
  );
}

/** Whole numbers of 8 or 16 bits, which sum to their greatest for each vertex. The strongest weight takes what rounding leaves over. */
function quantizeWeights(document: Document, primitive: Primitive, isCoarse: boolean): void {
  const whole = isCoarse ? 255 : 65535;
  const semantics = attributesOf(primitive).filter(([semantic]) => semantic.startsWith('WEIGHTS_'));
  const sets = semantics.map(([, accessor]) => floats(accessor));
  const bytes = sets.map((set) => new (isCoarse ? Uint8Array : Uint16Array)(set.length));
  for (let from = 0; from < (sets[0]?.length ?? 0); from += 4) {
    const weights = sets.flatMap((set) => [...set.subarray(from, from + 4)]).map((weight) => Math.max(weight, 0));
    const sum = weights.reduce((total, weight) => total + weight, 0) || 1;
    const rounded = weights.map((weight) => Math.round((whole * weight) / sum));
    rounded[weights.indexOf(Math.max(...weights))] += whole - rounded.reduce((total, weight) => total + weight, 0);
    for (const [set, own] of bytes.entries()) own.set(rounded.slice(set * 4, set * 4 + 4), from);
  }
  for (const [set, [semantic]] of semantics.entries()) {
    setValues(document, primitive, semantic, bytes[set]).setNormalized(true);
    // A weight that has become 0 must name joint 0.
    const slots = primitive.getAttribute(semantic.replace('WEIGHTS', 'JOINTS'))?.getArray();
    if (slots)
      setValues(
        document,
        primitive,
        semantic.replace('WEIGHTS', 'JOINTS'),
        slots.map((slot: number, at: number) => (bytes[set][at] > 0 ? slot : 0)),
      );
  }
}

function quantizePrimitive(document: Document, primitive: Primitive, step: number, isCoarse: boolean): void {
  for (const [semantic, accessor] of attributesOf(primitive)) {
    const values = accessor.getArray();
    if (!(values instanceof Float32Array)) continue;
    const isUnit = values.every((value) => value >= 0 && value <= 1);
    if (semantic === 'POSITION') setValues(document, primitive, semantic, onGrid(values, step));
    else if (semantic === 'NORMAL' || semantic === 'TANGENT') {
      setValues(
        document,
        primitive,
        semantic,
        Int8Array.from(values, (value) => Math.round(Math.max(Math.min(value, 1), -1) * 127)),
      ).setNormalized(true);
      document.createExtension(KHRMeshQuantization).setRequired(true);
    } else if (/^(TEXCOORD|COLOR)_/.test(semantic) && isUnit)
      setValues(
        document,
        primitive,
        semantic,
        Uint16Array.from(values, (value) => Math.round(value * 65535)),
      ).setNormalized(true);
    else if (semantic.startsWith('TEXCOORD_')) setValues(document, primitive, semantic, onGrid(values, UNIT_STEP));
  }
  quantizeWeights(document, primitive, isCoarse);
  for (const target of primitive.listTargets()) {
    for (const [semantic, accessor] of attributesOf(target)) {
      const own = semantic === 'POSITION' ? step : /^(NORMAL|TANGENT)$/.test(semantic) ? 2 ** -7 : UNIT_STEP;
      // The codec skips sparse accessors, and stores a run of zeros in next to nothing.
      setValues(document, target, semantic, onGrid(floats(accessor), own)).setSparse(false);
    }
  }
}

/** JSON spells a float with up to 17 digits, of which 7 say anything, counted on the largest of a vector. */
function shortenTransforms(document: Document): void {
  const short = <Values extends number[]>(values: Values): Values => {
    const decimals = 6 - Math.floor(Math.log10(Math.max(...values.map(Math.abs))));
    return values.map((value) => Number(value.toFixed(Math.min(Math.max(decimals, 0), 20)))) as Values;
  };
  for (const node of document.getRoot().listNodes()) {
    node.setTranslation(short(node.getTranslation()));
    node.setRotation(short(node.getRotation()));
    node.setScale(short(node.getScale()));
  }
}

/**
 * Rounds the meshes, and has the document written with EXT_meshopt_compression. `size` is the character's. `isCoarse`
 * allows weights of 8 bits, which move a vertex by up to a millimetre.
 */
export function quantizeMeshes(document: Document, model: Model, size: number, isCoarse: boolean): void {
  const nodes = sceneNodes(document);
  // World units in one of each primitive's own, where it is shown largest.
  const scales = new Map<Primitive, number>();
  for (const [node, skin] of new Map(model.parts.map(({ node, skinning }) => [node, skinning?.skin]))) {
    const scale = (
      skin ? boundSkeleton(model, skin).toWorld : matrixAt(restWorld(model.rig), node)
    ).getMaxScaleOnAxis();
    for (const primitive of nodes[node].getMesh()?.listPrimitives() ?? [])
      scales.set(primitive, Math.max(scale, scales.get(primitive) ?? 0));
  }
  for (const primitive of primitivesOf(document))
    quantizePrimitive(document, primitive, (LENGTH_STEP * size) / (scales.get(primitive) ?? 0), isCoarse);
  shortenTransforms(document);
  document
    .createExtension(EXTMeshoptCompression)
    .setRequired(true)
    .setEncoderOptions({ method: EXTMeshoptCompression.EncoderMethod.QUANTIZE });
}

/** Rounds a clip's keys. A `tolerance`, in world units, allows a grid whose error is of about that size. */
export function quantizeKeys({ rig }: Model, clip: Clip, size: number, tolerance: number): Clip {
  const share = Math.min(Math.max(tolerance / size / 2, UNIT_STEP), COARSEST_KEY_STEP);
  const stepOf = ({ node, path, values }: Track): number => {
    if (path === 'translation') return (share * size) / parentScale(rig, node);
    // An armature may be scaled by a hundredth, and all of it by that scale's error.
    if (path === 'scale') return UNIT_STEP * values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return share;
  };
  return { ...clip, tracks: clip.tracks.map((track) => ({ ...track, values: onGrid(track.values, stepOf(track)) })) };
}
