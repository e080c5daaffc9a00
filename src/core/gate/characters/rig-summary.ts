import { sha256 } from '../../base/hash.js';
import { restPosition } from '../../motion/kinematics.js';
import { lineage, type Model } from '../../motion/model.js';
import { carriersOf, characterOf } from '../../rig/fit.js';
import { plainName } from '../../rig/names.js';
import { prefixesOf } from '../../rig/pair-joints.js';
import { FINGERS, isHumanoid } from '../../rig/roles.js';
import { skeletonsOf } from '../../rig/skeleton.js';
import { openFile } from '../open.js';
import { type Project, withoutSettings } from '../project.js';
import type { RigSummary } from './search.js';

/** The bones between the joints that have `names`. */
function bonesOf(model: Model, names: Map<number, string>): RigSummary['bones'] {
  const { rig } = model;
  // A file of clips often rests on its first frame, which moves these and leaves the length of every other bone.
  const carriers = carriersOf(model);
  return [...names].map(([node, name]) => {
    const parent = lineage(rig, node).find((above) => above !== node && names.has(above));
    if (parent === undefined || carriers.has(node)) return [name, '', 0];
    const metres = restPosition(rig, node).distanceTo(restPosition(rig, parent));
    return [name, names.get(parent) ?? '', Number(metres.toPrecision(3))];
  });
}

function summaryOf(model: Model): RigSummary {
  const { rig, parts, clips } = model;
  const joints = skeletonsOf(model)[0]?.nodes ?? [];
  const plain = joints.map((node) => plainName(rig.names[node]));
  const prefix = prefixesOf(plain).at(-1) ?? '';
  const names = new Map(
    joints.map((node, at) => [node, plain[at].slice(plain[at].startsWith(prefix) ? prefix.length : 0)]),
  );
  const { roles } = characterOf(model);
  // Godot's automatic bone map often starts a finger on its second joint.
  const limbs = [...roles.joints].filter(([role]) => !FINGERS.flat().some((part) => role.endsWith(part)));
  return {
    bones: bonesOf(model, names),
    byRole: isHumanoid(roles) ? bonesOf(model, new Map(limbs.map(([role, node]) => [node, role]))) : [],
    mesh: parts.length > 0 ? sha256(parts.map(({ name, triangles }) => `${name} ${triangles}`).join()) : undefined,
    seconds: clips.reduce((sum, { duration }) => sum + duration, 0),
  };
}

/** Undefined for a file that cannot be read. Its own check says why. */
export function summarise(project: Project, path: string): Promise<RigSummary | undefined> {
  return openFile(withoutSettings(project, 'mesh'), path).then(
    ({ model }) => summaryOf(model),
    () => undefined,
  );
}
