import type { Mesh } from '@gltf-transform/core';
import * as z from 'zod';
import { MotionQcError } from '../base/errors.js';
import { parseWith, readJsonFile, readTextFile } from '../base/json.js';
import type { Platform } from '../base/platform.js';
import { count, listed } from '../base/text.js';
import type { Asset } from '../formats/asset.js';
import { unknownName } from './recipe-fault.js';

const names = z.array(z.string());
const listSchema = z.union([names, z.record(z.string(), names)]);

/** The names of a mesh's morph targets. One that has none goes by its number. */
export function targetNamesOf(mesh: Mesh): string[] {
  return (mesh.listPrimitives()[0]?.listTargets() ?? []).map((target, at) => target.getName() || String(at));
}

export function setTargetNames(mesh: Mesh, given: string[]): void {
  const { targetNames: _, ...extras } = mesh.getExtras();
  mesh.setExtras(given.length > 0 ? { ...extras, targetNames: given } : extras);
  for (const primitive of mesh.listPrimitives()) {
    for (const [at, target] of primitive.listTargets().entries()) target.setName(given[at]);
    if ('targetNames' in primitive.getExtras()) primitive.setExtras({ ...primitive.getExtras(), targetNames: given });
  }
}

function readList(platform: Platform, path: string): z.infer<typeof listSchema> {
  if (/\.json$/i.test(path)) return parseWith(listSchema, readJsonFile(platform, path), path);
  const lines = readTextFile(platform, path).split(/[\r\n]+/);
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Names a file's morph targets from the list at `path`. Without one, from where Unity's exporters put them. */
export function nameTargets(platform: Platform, { document }: Asset, key: string, path?: string): void {
  const meshes = document
    .getRoot()
    .listMeshes()
    .filter((mesh) => targetNamesOf(mesh).length > 0);
  const isUnnamed = (mesh: Mesh): boolean => targetNamesOf(mesh).every((name, at) => name === String(at));
  const fits = (mesh: Mesh, given: string[]): boolean => given.length === targetNamesOf(mesh).length;
  for (const mesh of meshes.filter(isUnnamed)) {
    const given = names.safeParse(mesh.listPrimitives()[0].getExtras().targetNames).data;
    if (given && fits(mesh, given)) setTargetNames(mesh, given);
  }
  if (!path) return;

  const list = readList(platform, path);
  const calledOf = (mesh: Mesh): string[] =>
    [...mesh.listParents(), mesh].map((owner) => owner.getName()).filter(Boolean);
  const apply = (given: string[], candidates: Mesh[]): void => {
    const fitting = candidates.filter((mesh) => fits(mesh, given));
    const sizes =
      listed(candidates.map((mesh) => `${calledOf(mesh)[0]} has ${targetNamesOf(mesh).length}`)) || 'the file has none';
    if (fitting.length === 0)
      throw new MotionQcError(
        'RECIPE_INVALID',
        `${path} lists ${count(given.length, 'morph target')}, and ${sizes}.`,
        'List one name for each target, in the file’s order.',
      );
    for (const mesh of fitting) setTargetNames(mesh, given);
  };
  if (Array.isArray(list)) apply(list, meshes.some(isUnnamed) ? meshes.filter(isUnnamed) : meshes);
  for (const [name, given] of Array.isArray(list) ? [] : Object.entries(list)) {
    const named = meshes.filter((mesh) => calledOf(mesh).includes(name));
    if (named.length === 0)
      throw unknownName(
        key,
        `${path} names the mesh "${name}", and no such mesh has morph targets.`,
        name,
        meshes.flatMap(calledOf),
        'Remove the list.',
      );
    apply(given, named);
  }
}
