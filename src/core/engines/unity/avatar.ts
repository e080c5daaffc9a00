import type { EngineRoles } from '../../rig/character.js';
import { ROLES } from '../../rig/roles.js';
import type { ProjectFiles } from '../project-files.js';
import { scalarIn } from './yaml.js';

/** Unity counts a thumb's joints as it does a finger's. */
const THUMB: Record<string, string> = { thumbproximal: 'thumbmetacarpal', thumbintermediate: 'thumbproximal' };
const BY_NAME = new Map(ROLES.map((role) => [role.toLowerCase(), role]));
/** An entry of the avatar's list of bones, which is too long to be parsed for two fields. */
const BONE = /^ {4}- (boneName: .*(?:\n {7}.*)*)\n {6}humanName: (.*)/gm;

/** The joints that a humanoid's .meta maps to roles. It maps none while Unity's own guess stands unsaved. */
export function rolesIn(files: ProjectFiles, meta: string, text: string): EngineRoles {
  return [...text.matchAll(BONE)].flatMap(([, entry, humanName]): EngineRoles => {
    const key = humanName
      .replaceAll(' ', '')
      .toLowerCase()
      .replace(/thumb.*/, (part) => THUMB[part] ?? part);
    const role = BY_NAME.get(key);
    return role ? [[scalarIn(files, () => ({ file: meta }), entry, 'boneName', 0), role]] : [];
  });
}
