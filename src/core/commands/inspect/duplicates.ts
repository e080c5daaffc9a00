import type { MotionPrint } from '../../profile/identity.js';
import type { Inspection } from './inspect.js';
import type { Manifest } from './manifest.js';

// What is alike across files: skeletons, and motions.

type Hierarchy = Map<string, string>;

/** Whether most joints of the smaller are in the larger, each under the same parent. */
function bindsByName(a: Hierarchy, b: Hierarchy): boolean {
  const shared = [...a.keys()].filter((joint) => b.has(joint));
  const sameParent = (joint: string): boolean =>
    a.get(joint) === b.get(joint) || (!b.has(a.get(joint) ?? '') && !a.has(b.get(joint) ?? ''));
  return shared.length >= Math.max(3, 0.8 * Math.min(a.size, b.size)) && shared.every(sameParent);
}

export function findFamilies(inspections: Inspection[]): Manifest['families'] {
  const families = new Map<string, { files: Set<string>; hierarchy: Hierarchy }>();
  for (const { file, hierarchies } of inspections) {
    for (const [at, { signature }] of file.skeletons.entries()) {
      const family = families.get(signature) ?? { files: new Set(), hierarchy: new Map(hierarchies[at]) };
      family.files.add(file.path);
      families.set(signature, family);
    }
  }
  const all = [...families].sort(([a], [b]) => (a < b ? -1 : 1));
  return all.map(([signature, { files, hierarchy }]) => ({
    signature,
    files: [...files],
    bindsByNameWith: all
      .filter(([other, family]) => other !== signature && bindsByName(hierarchy, family.hierarchy))
      .map(([other]) => other),
  }));
}

/** Seconds by which two exports of one clip may differ in length. */
const SAME_LENGTH = 0.01;

/** Whether the joints that both have move alike, and those are most of each one's. */
function sameMotion(a: MotionPrint, b: MotionPrint): boolean {
  let shared = 0;
  for (const [joint, own] of a.joints) {
    const other = b.joints.get(joint);
    if (other && own.some((value, at) => !(Math.abs(value - other[at]) <= a.tolerance))) return false;
    if (other) shared++;
  }
  return shared > 0 && shared >= 0.6 * Math.max(a.joints.size, b.joints.size);
}

export function findDuplicates(inspections: Inspection[]): Manifest['duplicates'] {
  const clips = inspections.flatMap(({ file, prints }) =>
    file.clips.flatMap(({ id, name }, at) =>
      prints[at] ? { place: { path: file.path, id, name }, print: prints[at] } : [],
    ),
  );
  const groups: (typeof clips)[] = [];
  for (const clip of clips.toSorted((a, b) => a.print.length - b.print.length)) {
    // In order of length, only the last few groups can match.
    const shorter = groups.findLastIndex(([{ print }]) => clip.print.length - print.length > SAME_LENGTH);
    const group = groups.slice(shorter + 1).findLast(([{ print }]) => sameMotion(print, clip.print));
    if (group) group.push(clip);
    else groups.push([clip]);
  }
  const order = new Map(clips.map((clip, at) => [clip, at]));
  const byPlace = (a: (typeof clips)[number], b: (typeof clips)[number]): number =>
    (order.get(a) ?? 0) - (order.get(b) ?? 0);
  return groups
    .filter((group) => group.length > 1)
    .map((group) => group.sort(byPlace))
    .sort((a, b) => byPlace(a[0], b[0]))
    .map((group) => group.map(({ place }) => place));
}
