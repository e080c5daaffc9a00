import { restPosition } from '../motion/kinematics.js';
import { lineage, type Model, type Part } from '../motion/model.js';

/** One of the characters in a file. */
export interface NamedModel {
  /** Of the node that holds it, or of its mesh. */
  name: string;
  /** The file's nodes and clips, with only this character's joints, skins and meshes. */
  model: Model;
}

/** A skeleton of fewer joints is a prop's, such as a gun's beside the arms that hold it. */
const LEAST_JOINTS = 8;

/** Groups of joints that share neither a skin nor a tree. Unlike skeletons, they may share a parent. */
function jointGroups({ rig, skins }: Model): number[][] {
  const isJoint = new Set(rig.joints);
  const topOf = (node: number): number => lineage(rig, node).findLast((above) => isJoint.has(above)) ?? node;
  const groupOf = new Map(rig.joints.map((joint) => [topOf(joint), topOf(joint)]));
  for (const { nodes } of skins) {
    const joined = new Set([...nodes].map((node) => groupOf.get(topOf(node))));
    for (const [top, group] of groupOf) if (joined.has(group)) groupOf.set(top, [...joined][0] ?? group);
  }
  const groups = new Map<number | undefined, number[]>([...groupOf.values()].map((group) => [group, []]));
  for (const joint of rig.joints) groups.get(groupOf.get(topOf(joint)))?.push(joint);
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

function ownsPart({ rig }: Model, joints: Set<number>, { skinning, node }: Part): boolean {
  return skinning ? joints.has(skinning.skin.nodes[0]) : lineage(rig, node).some((above) => joints.has(above));
}

/** Whether two groups are one character whose parts were each exported with a copy of its skeleton. */
function areCopies(model: Model, a: number[], b: number[]): boolean {
  const { rig } = model;
  const places = new Map(a.map((joint) => [rig.names[joint], restPosition(rig, joint)]));
  const isTwin = (joint: number): boolean =>
    (places.get(rig.names[joint])?.distanceTo(restPosition(rig, joint)) ?? 1) < 1e-4;
  const meshes = [a, b].map((joints) =>
    model.parts.filter((part) => ownsPart(model, new Set(joints), part)).map(({ positions }) => positions.length),
  );
  return b.every(isTwin) && meshes[0].join() !== meshes[1].join();
}

/** The file's characters, the largest first. What belongs to no other, such as scenery, goes with the first. */
export function bodiesOf(model: Model): NamedModel[] {
  const { rig } = model;
  const [main, ...rest] = model.skins.length > 1 ? jointGroups(model) : [rig.joints];
  const shows = (joints: number[]): boolean =>
    model.parts.length === 0 || model.parts.some((part) => ownsPart(model, new Set(joints), part));
  const others = rest.filter(
    (joints) => joints.length >= LEAST_JOINTS && shows(joints) && !areCopies(model, main, joints),
  );
  if (others.length === 0 || !shows(main)) return [{ name: '', model }];

  const taken = new Set(others.flat());
  const groups = [rig.joints.filter((joint) => !taken.has(joint)), ...others];
  const names = new Set<string>();
  return groups.map((joints, at) => {
    const own = new Set(joints);
    const parts = model.parts.filter((part) => (at === 0 ? !ownsPart(model, taken, part) : ownsPart(model, own, part)));
    const isItsAlone = (node: number): boolean =>
      groups.every((other) => other === joints || !lineage(rig, other[0]).includes(node));
    const holder = lineage(rig, joints[0]).slice(1).findLast(isItsAlone);
    const base = holder === undefined ? (parts[0]?.name ?? rig.names[joints[0]]) : rig.names[holder];
    const name = names.has(base) ? `${base} (${at + 1})` : base;
    names.add(name);
    const declaredRoles = new Map([...rig.declaredRoles].filter(([, node]) => own.has(node)));
    return {
      name,
      model: {
        ...model,
        rig: { ...rig, joints, declaredRoles },
        skins: model.skins.filter(({ nodes }) => own.has(nodes[0])),
        parts,
      },
    };
  });
}
