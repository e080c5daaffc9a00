import type { Model } from '../motion/model.js';
import { plainName } from '../rig/names.js';
import { pairByName } from '../rig/pair-joints.js';

/** Fewer names than this can share a prefix by chance, as "HairRoot" would pair with "Root". */
const LEAST_BY_PREFIX = 3;

/** The nodes that a part may follow: the joints, and the other nodes that hold no mesh or that hold other nodes. */
export function followableNodes({ rig, parts }: Model): number[] {
  const meshes = new Set(parts.map(({ node }) => node));
  const taken = new Set(rig.joints.map((joint) => rig.names[joint]));
  const isPlain = (node: number): boolean =>
    !taken.has(rig.names[node]) && (!meshes.has(node) || rig.parents.includes(node));
  return [...rig.joints, ...[...rig.names.keys()].filter(isPlain)];
}

/** Whether two names are one joint's, written with or without its namespace or the colon after it. */
export function isSameName(a: string, b: string): boolean {
  return [(name: string) => name, (name: string) => name.replaceAll(':', '')].some(
    (form) => plainName(form(a)) === plainName(form(b)),
  );
}

/** The part's nodes to the body's, by name. What only wraps the body's skeleton, such as "Armature", is no joint. */
export function pairNodes(part: Model, body: Model): Map<number, number> {
  const isUnderJoint = new Set(body.rig.joints);
  for (const [node, parent] of body.rig.parents.entries()) if (isUnderJoint.has(parent)) isUnderJoint.add(node);
  const bodyNodes = followableNodes(body).filter((node) => isUnderJoint.size === 0 || isUnderJoint.has(node));
  const partNodes = followableNodes(part);

  const among = (model: Model, joints: number[]): Model => ({ ...model, rig: { ...model.rig, joints } });
  const loose = pairByName(among(part, partNodes), among(body, bodyNodes));
  if (loose.size >= LEAST_BY_PREFIX) return loose;
  return new Map(
    partNodes.flatMap((from): [number, number][] => {
      const to = bodyNodes.find((node) => isSameName(part.rig.names[from], body.rig.names[node]));
      return to === undefined ? [] : [[from, to]];
    }),
  );
}
