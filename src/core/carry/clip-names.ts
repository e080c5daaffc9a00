import { parse } from 'pathe';
import { isGenericName } from '../profile/clip-name.js';

/** The name for a clip in a file of many: its file's if its own says nothing, and numbered if that is taken. */
export function claimName(clipName: string, path: string, taken: Set<string>): string {
  const base = isGenericName(clipName) ? parse(path).name : clipName;
  let name = base;
  for (let copy = 2; taken.has(name); copy++) name = `${base}_${copy}`;
  taken.add(name);
  return name;
}
