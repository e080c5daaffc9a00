import type { Accessor, Material, Node, Primitive } from '@gltf-transform/core';
import { listed } from '../../../base/text.js';
import { restValue } from '../../../edit/keys.js';
import type { Track } from '../../../formats/clip.js';
import { floats } from '../../../formats/gltf/accessors.js';
import { sceneNodes } from '../../../motion/extract.js';
import { quaternionAngle } from '../../../motion/interpolate.js';
import { POSE, type Rig } from '../../../motion/model.js';
import type { Source } from '../../draft.js';
import type { Original } from './original.js';

// Whether a result is still the scene that was read from the FBX, so that its clips can go back into that.

/** For each node of `from`, the one in `to` with the same names down to it, or -1. Nodes that only one has are passed over. */
export function pairByPath(from: Rig, to: Rig): number[] {
  const paths = new Map<string, number>();
  const pathsOf = ({ names, parents }: Rig, other: Rig): number[] => {
    const [shared, seen] = [new Set(other.names), new Map<string, number>()];
    const own: number[] = [];
    return names.map((name, node) => {
      own[node] = own[parents[node]] ?? -1;
      if (!shared.has(name)) return -1;
      const step = `${own[node]} ${name}`;
      seen.set(step, (seen.get(step) ?? 0) + 1);
      const path = `${seen.get(step)} ${step}`;
      if (!paths.has(path)) paths.set(path, paths.size);
      own[node] = paths.get(path) as number;
      return own[node];
    });
  };
  const places = new Map(pathsOf(to, from).map((path, node) => [path, node]));
  places.delete(-1);
  return pathsOf(from, to).map((path) => places.get(path) ?? -1);
}

/** Whether two runs of keys are the same, but for the rounding of floats. */
export function agree(a: Float32Array | Float64Array, b: Float32Array | Float64Array, path?: Track['path']): boolean {
  if (a.length !== b.length) return false;
  const size = path === 'rotation' ? 4 : 1;
  for (let at = 0; at < a.length; at += size) {
    const gap = path === 'rotation' ? quaternionAngle(a, at, b, at) / 4 : Math.abs(a[at] - b[at]);
    const isSame = Number.isNaN(gap)
      ? a.subarray(at, at + size).every((value, k) => Object.is(value, b[at + k]))
      : gap <= 5e-7 * Math.max(1, Math.abs(a[at]));
    if (!isSame) return false;
  }
  return true;
}

const sameArrays = (a?: Accessor | null, b?: Accessor | null): boolean =>
  a && b ? agree(floats(a), floats(b)) : !a === !b;

const lookOf = (material: Material | null): string =>
  JSON.stringify([
    material?.getBaseColorFactor(),
    (['BaseColor', 'MetallicRoughness', 'Normal', 'Emissive', 'Occlusion'] as const).map(
      (slot) => material?.[`get${slot}Texture`]()?.getImage()?.length,
    ),
  ]);

/** Joints are left out, since skins that are merged number them anew. */
function samePrimitive(a: Primitive, b: Primitive): boolean {
  const semantics = [...a.listSemantics(), ...b.listSemantics()].filter((name) => !name.startsWith('JOINTS'));
  const [targets, others] = [a.listTargets(), b.listTargets()];
  return (
    sameArrays(a.getIndices(), b.getIndices()) &&
    [...new Set(semantics)].every((name) => sameArrays(a.getAttribute(name), b.getAttribute(name))) &&
    targets.length === others.length &&
    targets.every((target, at) => sameArrays(target.getAttribute('POSITION'), others[at].getAttribute('POSITION'))) &&
    lookOf(a.getMaterial()) === lookOf(b.getMaterial())
  );
}

function sameMesh(a?: Node, b?: Node): boolean {
  const [own, others] = [a, b].map((node) => node?.getMesh()?.listPrimitives() ?? []);
  const [weights, otherWeights] = [a, b].map((node) => Float64Array.from(node?.getMesh()?.getWeights() ?? []));
  return (
    own.length === others.length &&
    agree(weights, otherWeights) &&
    own.every((one, at) => samePrimitive(one, others[at]))
  );
}

const restOf = ({ rest }: Rig, node: number): Float64Array => rest.subarray(node * POSE, (node + 1) * POSE);

/** A GLB leaves out a transform that is within 1e-5 of none. */
const restsAlike = (a: Float64Array, b: Float64Array): boolean =>
  a.every((value, at) => Math.abs(value - b[at]) <= 1.1e-5 * Math.max(1, Math.abs(value)));

/** Gives the result's nodes their rest as the FBX has it, to the last digit. */
export function restoreRest(original: Original, { places }: Fit, rig: Rig): void {
  for (const [node, place] of places.entries())
    if (place >= 0) restOf(rig, place).set(restOf(original.model.rig, node));
}

const UNMOVED = Float64Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1);

export interface Fit {
  /** For each node of the original, its place in the result, or -1. */
  places: number[];
  /** The result's nodes that the original lacks. Each is a joint with no transform of its own. */
  added: number[];
  /** The result has left out every mesh. */
  isClipsOnly: boolean;
}

/** How the result lies on the original; or else why it does not. */
export function fitOf(original: Original, { asset, model }: Source): Fit | string {
  const [before, { rig }, nodes] = [original.model.rig, model, sceneNodes(asset.document)];
  const places = pairByPath(before, rig);
  const paired = new Set(places);
  const added = [...nodes.keys()].filter((node) => !paired.has(node));
  const isClipsOnly = !nodes.some((node) => node.getMesh());

  const remeshed = [
    ...before.names.filter(
      (_, node) => !(isClipsOnly && original.stacks) && !sameMesh(original.nodes[node], nodes[places[node]]),
    ),
    ...added.filter((node) => nodes[node].getMesh()).map((node) => rig.names[node]),
  ];
  if (remeshed.length > 0) return `meshes or materials have changed (${listed(remeshed, 3)})`;

  const isMoved = (place: number, node: number): boolean =>
    place < 0 ? !isClipsOnly : !restsAlike(restOf(before, node), restOf(rig, place));
  const scaleHelpers = new Set(original.models.map(({ helper }) => places[helper ?? -1]));
  const isPlainJoint = (node: number): boolean =>
    restsAlike(restOf(rig, node), UNMOVED) && !scaleHelpers.has(rig.parents[node]);
  const moved = [
    ...before.names.filter((_, node) => isMoved(places[node], node)),
    ...added.filter((node) => !isPlainJoint(node)).map((node) => rig.names[node]),
  ];
  if (moved.length > 0) return `the hierarchy has changed (${listed(moved, 3)})`;

  // Reading adds nodes for what glTF cannot say, and FBX has nothing for their tracks to drive.
  const keyable = new Set([...original.models.map(({ node }) => places[node]), ...scaleHelpers, ...added]);
  const stray = model.clips
    .flatMap(({ tracks }) => tracks)
    .find(({ node, path, values }) => {
      if (keyable.has(node) || path === 'weights') return false;
      const rest = restValue(rig, node, path);
      return !agree(
        values,
        values.map((_, at) => rest[at % rest.length]),
        path,
      );
    });
  return stray ? `a clip moves ${rig.names[stray.node]}, which the input lacks` : { places, added, isClipsOnly };
}
