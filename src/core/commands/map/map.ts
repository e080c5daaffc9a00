import { parse } from 'pathe';
import { openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import { twistsByName } from '../../rig/named-roles.js';
import { withoutNamespace } from '../../rig/names.js';
import type { RigMapFile } from '../../rig/rig-map.js';
import { CRITICAL_ROLES, type Role } from '../../rig/roles.js';

/** A rig map for a file, from the map that fits it or else from its shape and names, with the critical roles that it lacks. */
export async function draftMap(
  project: Project,
  { path }: { path: string },
): Promise<{ map: RigMapFile; evidence: string; missing: Role[] }> {
  const { model, roles } = (await openFile(project, path)).character;
  const { rig } = model;
  const name = (node: number): string => withoutNamespace(rig.names[node]);
  const roleOf = new Map([...roles.joints].map(([role, node]) => [node, role]));
  const named = twistsByName(rig, rig.joints, roles.joints);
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
