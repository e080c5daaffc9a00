import type { Ledger } from '../../account/account.js';
import { unmatchedGlob } from '../../account/keep.js';
import { matchesName } from '../../base/globs.js';
import { count, listed } from '../../base/text.js';
import { recipeFault, unknownName } from '../../build/recipe-fault.js';
import { claimName } from '../../carry/clip-names.js';
import type { Clip } from '../../formats/clip.js';
import { planEdits } from '../edit/plan.js';
import type { TakenClips } from './clips.js';
import type { ClipEntry } from './recipe.js';

/** One entry of the recipe's clips, with what each of its files gave. */
export interface TakenEntry {
  key: string;
  entry: ClipEntry;
  files: TakenClips[];
}

export interface NamedClip extends Pick<TakenClips, 'isWholeBody'> {
  clip: Clip;
  isExternal: boolean;
}

/** A clip goes by its own name, or by its file's if its own says nothing. */
const namesOf = (name: string, { remarks }: TakenClips): string[] => [
  name,
  claimName(name, remarks.path ?? '', new Set()),
];

function vetEntry({ key, entry, files }: TakenEntry): void {
  const { keep = [], rename } = planEdits(entry);
  const available = files.flatMap((file) => file.available);
  const taken = files.flatMap((file) => file.clips.flatMap(({ name }) => namesOf(name, file)));
  const total = files.flatMap(({ clips }) => clips).length;
  const isIdle = (glob: string, names: string[]): boolean => !names.some((name) => matchesName(glob, name));

  const idle = unmatchedGlob(keep, available);
  if (idle) throw recipeFault(`${key}.keep`, `no clip of ${entry.from} matches "${idle.glob}".`, idle.hint);
  if (total === 0) throw recipeFault(`${key}.from`, `${entry.from} gives no clip.`, 'Give files that hold animation.');
  for (const [old] of rename)
    if (isIdle(old, taken)) throw unknownName(`${key}.rename`, `no clip matches "${old}".`, old, taken, 'Remove it.');
  if (entry.name && total > 1)
    throw recipeFault(
      `${key}.name`,
      `${count(total, 'clip')} would be called "${entry.name}": ${listed([...new Set(taken)])}.`,
      'Choose one with "keep".',
    );
}

/** Every entry's clips, in order and under their final names, which each file's remarks gain. */
export function nameClips(entries: TakenEntry[]): NamedClip[] {
  const all = entries.flatMap((taken) => {
    const { key, entry, files } = taken;
    if (key !== 'body') vetEntry(taken);
    const { rename } = planEdits(entry);
    return files.flatMap((file) =>
      file.clips.map((clip) => {
        const given = entry.name ?? rename.findLast(([old]) => matchesName(old, ...namesOf(clip.name, file)))?.[1];
        return { key, file, clip, given, isExternal: entry.external === true };
      }),
    );
  });

  // The names that the recipe gives come first. Others are numbered round them.
  const names = new Set<string>();
  for (const { key, given } of all) {
    if (given && names.has(given))
      throw recipeFault(key, `two clips would be called "${given}".`, 'Give each a name of its own.');
    if (given) names.add(given);
  }
  return all.map(({ key, file, clip, given, isExternal }) => {
    const { remarks } = file;
    const keepsOwn = key === 'body' && !names.has(clip.name);
    const name = given ?? (keepsOwn ? clip.name : claimName(clip.name, remarks.path ?? '', names));
    names.add(name);
    if (!given && !namesOf(clip.name, file).includes(name))
      remarks.warnings.push(`"${clip.name}" is taken, so its clip is called "${name}"`);
    remarks.clips ??= [];
    remarks.clips.push(name);
    return { clip: { ...clip, name }, isExternal, isWholeBody: file.isWholeBody };
  });
}

/**
 * Each file's ledger under the clips' final names. Where several entries take from one file, a clip counts as declined
 * only if none takes it, and then only once.
 */
export function ledgersOf(files: TakenClips[]): Ledger[] {
  const keyOf = ({ path }: Ledger, at: number): string => `${at} ${path}`;
  const settled = new Set(
    files.flatMap(({ ledger }) => ledger.entries.flatMap(({ due }, at) => (due ? keyOf(ledger, at) : []))),
  );
  return files.map(({ ledger, remarks }) => {
    const names = (remarks.clips ?? []).values();
    const entries = ledger.entries.flatMap((entry, at) => {
      if (entry.due) return { ...entry, due: { ...entry.due, name: names.next().value ?? '' } };
      if (settled.has(keyOf(ledger, at))) return [];
      settled.add(keyOf(ledger, at));
      return entry;
    });
    return { ...ledger, entries };
  });
}
