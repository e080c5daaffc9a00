import { parse } from 'pathe';
import { openFile } from '../judge/open.js';
import type { Project } from '../judge/project.js';
import { lineage } from '../motion/model.js';
import { withoutNamespace } from '../rig/names.js';
import type { RigMapFile } from '../rig/rig-map.js';
import { CRITICAL_ROLES, type Role } from '../rig/roles.js';

/** A rig map for a file, from the map that fits it or else from its shape and names, with the critical roles that it lacks. */
export async function draftMap(
  project: Project,
  { path }: { path: string },
): Promise<{ map: RigMapFile; evidence: string; missing: Role[] }> {
  const { model, roles } = (await openFile(project, path)).character;
  const { rig } = model;
  const name = (node: number): string => withoutNamespace(rig.names[node]);
  const roleOf = new Map([...roles.joints].map(([role, node]) => [node, role]));
  const named = rig.joints.flatMap((node): [number, Role][] => {
    const segment = roleOf.get(lineage(rig, node).find((above) => roleOf.has(above)) ?? -1);
    return /twist|roll/i.test(name(node)) && !roleOf.has(node) && segment && /(Upper|Lower)(Arm|Leg)$/.test(segment)
      ? [[node, segment]]
      : [];
  });
  const table = (entries: Iterable<[number, Role]>): Record<string, Role> =>
    Object.fromEntries([...entries].map(([node, role]) => [name(node), role]));
  return {
    map: {
      version: 1,
      name: roles.family === 'unknown' ? parse(path).name : roles.family,
      joints: table(roleOf),
      twist: table([...named, ...roles.twists]),
      rest_correction: {},
    },
    evidence: roles.evidence,
    missing: CRITICAL_ROLES.filter((role) => !roles.joints.has(role)),
  };
}
