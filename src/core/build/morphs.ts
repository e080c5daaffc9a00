import type { Document, Mesh, Primitive } from '@gltf-transform/core';
import { Vector3 } from '../base/algebra.js';
import { matchesName } from '../base/globs.js';
import { keepLength } from '../edit/keys.js';
import type { Clip, Track } from '../formats/clip.js';
import { disposeIfUnused, floats } from '../formats/gltf/accessors.js';
import { sceneNodes } from '../motion/extract.js';
import { type Draft, modelOf } from './draft.js';
import { setTargetNames, targetNamesOf } from './morph-names.js';
import { unknownName } from './recipe-fault.js';
import type { MorphSettings } from './settings.js';
import { attributesOf, mapVectors } from './vertices.js';
import { rebindExpressions } from './vrm.js';

/** Refuses a name in `bake` or `keep` that no mesh has. */
export function vetMorphs(document: Document, { bake = {}, keep = [] }: MorphSettings): void {
  const names = document.getRoot().listMeshes().flatMap(targetNamesOf);
  const ifNone = 'Neither the body nor a part has any; remove it.';
  for (const name of Object.keys(bake))
    if (!names.includes(name))
      throw unknownName(`morphs.bake.${name}`, `there is no morph target "${name}".`, name, names, ifNone);
  for (const [at, glob] of keep.entries())
    if (!glob.startsWith('!') && !names.some((name) => matchesName(glob, name)))
      throw unknownName(`morphs.keep.${at}`, `no morph target matches "${glob}".`, glob, names, ifNone);
}

/** Adds each target's offsets, times its weight, to the vertices. */
function bakeInto(document: Document, primitive: Primitive, weights: number[]): void {
  const offset = new Vector3();
  for (const semantic of ['POSITION', 'NORMAL', 'TANGENT']) {
    const targets = primitive.listTargets().flatMap((target, at) => {
      const accessor = target.getAttribute(semantic);
      return accessor && weights[at] ? { offsets: floats(accessor), weight: weights[at] } : [];
    });
    if (targets.length === 0) continue;
    mapVectors(document, primitive, semantic, (vector, vertex) => {
      for (const { offsets, weight } of targets) vector.addScaledVector(offset.fromArray(offsets, vertex * 3), weight);
      return semantic === 'POSITION' ? vector : vector.normalize();
    });
  }
}

function keepTargets(mesh: Mesh, kept: number[]): void {
  const names = targetNamesOf(mesh);
  for (const primitive of mesh.listPrimitives()) {
    for (const target of primitive.listTargets().filter((_, at) => !kept.includes(at))) {
      const attributes = attributesOf(target);
      target.dispose();
      for (const [, accessor] of attributes) disposeIfUnused(accessor);
    }
  }
  setTargetNames(
    mesh,
    kept.map((at) => names[at]),
  );
}

function keepColumns(track: Track, kept: number[]): Track[] {
  if (kept.length === 0) return [];
  const rows = track.values.length / track.size;
  const values = new Float32Array(rows * kept.length).map(
    (_, at) => track.values[Math.floor(at / kept.length) * track.size + kept[at % kept.length]],
  );
  return [{ ...track, values, size: kept.length }];
}

/** Bakes some morph targets, keeps others, and drops the rest. One that is dropped leaves the shape that it had at rest. */
export function applyMorphs(
  draft: Draft,
  { bake = {}, keep = [] }: MorphSettings,
): Record<'baked' | 'kept' | 'dropped', string[]> {
  const { document } = draft.asset;
  const { rig } = modelOf(draft);
  const nodes = sceneNodes(document);
  const baked = new Map(Object.entries(bake));
  const isKept = (name: string): boolean => !baked.has(name) && keep.length > 0 && matchesName(keep, name);
  const all = [...new Set(document.getRoot().listMeshes().flatMap(targetNamesOf))];

  const kept = new Map<Mesh, number[]>();
  for (const mesh of document.getRoot().listMeshes()) {
    const names = targetNamesOf(mesh);
    const own = [...names.keys()].filter((at) => isKept(names[at]));
    if (own.length === names.length) continue;
    const holders = [
      ...document
        .getRoot()
        .listNodes()
        .filter((node) => node.getMesh() === mesh),
      mesh,
    ];
    const weighted = holders.filter((holder) => holder.getWeights().length > 0);
    const weights = names.map(
      (name, at) => baked.get(name) ?? (isKept(name) ? 0 : (weighted[0]?.getWeights()[at] ?? 0)),
    );
    for (const primitive of mesh.listPrimitives()) bakeInto(document, primitive, weights);
    for (const holder of weighted) holder.setWeights(own.map((at) => holder.getWeights()[at] ?? 0));
    keepTargets(mesh, own);
    kept.set(mesh, own);
  }
  rebindExpressions(document, draft.foreign[0], kept);

  draft.clips = draft.clips.map((clip): Clip => {
    const tracks = clip.tracks.flatMap((track) => {
      const columns = track.path === 'weights' && kept.get(nodes[track.node].getMesh() as Mesh);
      return columns ? keepColumns(track, columns) : track;
    });
    return keepLength(rig, { ...clip, tracks });
  });
  return {
    baked: [...baked.keys()],
    kept: all.filter(isKept),
    dropped: all.filter((name) => !baked.has(name) && !isKept(name)),
  };
}
