import { basename, relative, resolve } from 'pathe';
import type { Platform } from '../base/platform.js';
import type { Item } from '../compare/comparison.js';
import type { Mention } from '../rules/api/change-rule.js';
import { lineAt, ProjectFiles } from './project-files.js';

// Whether a game still asks for a thing that a model has lost. Scripts build names as they please, so this is a search
// of the project's text, and no reading of it.

const TEXT_FILE =
  /\.(tscn|tres|escn|godot|import|gd|cs|unity|prefab|controller|overridecontroller|mask|anim|playable|asset|mat|meta|t3d|copy|ini|cpp|h|hpp|lua|rs|py|js|ts|json|cfg|xml|ya?ml|toml|csv)$/i;
/** Bytes. A larger file is baked data. */
const LARGEST = 2 ** 26;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The ways in which engines write a name. Godot replaces some signs, and takes a loop's suffix for a setting. */
function spellingsOf({ kind, name }: Item): string[] {
  const own =
    kind === 'pointer' ? name.split('/').slice(2, 3) : [name, ...(kind === 'clip' ? name.split('|').slice(-1) : [])];
  const all = own.flatMap((text) => [text, text.replace(/[.:@/"%]/g, '_'), text.replace(/[-_](loop|cycle)$/i, '')]);
  return [...new Set(all)].filter(Boolean);
}

/** A name counts as a string, a step of a path or a YAML value, and not as a word of code or of a comment. */
const namePattern = (item: Item): string =>
  `(?:^|["'\`/:|$%]|: |- |blendShape\\.)(?:${spellingsOf(item).map(escaped).join('|')})(?![\\w-]| \\w|\\.\\d)`;

/** A file is asked for by its name, by its path if it has kept that name, or in Unity by its GUID. */
function filePattern({ name, newName }: Item, folder: string, cwd: string, guid?: string): string {
  const keepsName = newName !== undefined && basename(newName) === basename(name);
  const way = keepsName
    ? `(?:://|["'](?:\\.?/)?)${escaped(relative(folder, resolve(cwd, name)))}`
    : `["'/]${escaped(basename(name))}`;
  return `${way}(?![\\w.-])${guid && newName === undefined ? `|guid: ${guid}` : ''}`;
}

/** The GUID by which a Unity project knew a model. */
function guidOf(past: Platform, model: string): string | undefined {
  const meta = `${model}.meta`;
  return past.stat(meta) && /^guid: (\w+)/m.exec(new TextDecoder().decode(past.read(meta)))?.[1];
}

/**
 * For each thing that the project under `folder` names, the line that does. `model` is the earlier path of the file that
 * held the things; a text that names that file too is preferred, and its own import settings come last.
 */
export function findMentions(
  { today, past }: { today: Platform; past: Platform },
  folder: string,
  model: string,
  items: Item[],
): Map<Item, Mention> {
  const files = new ProjectFiles(today, resolve(today.cwd(), folder));
  const guid = guidOf(past, model);
  const patterns = items.map((item) => {
    const source = item.kind === 'file' ? filePattern(item, files.folder, today.cwd(), guid) : namePattern(item);
    return new RegExp(source, 'm');
  });
  const found = new Map<Item, Mention & { rank: number }>();
  for (const path of files.matching(TEXT_FILE)) {
    const name = basename(path);
    const isSidecar = /\.(meta|import)$/.test(name);
    const isOwn = isSidecar && name.replace(/\.\w+$/, '') === basename(model);
    // Another file's import settings are about that file's clips, and motionqc's own files are not the game's.
    if ((isSidecar && !isOwn) || /(^|\/)motionqc[.-]/.test(relative(files.folder, path)) || files.size(path) > LARGEST)
      continue;
    const text = files.peek(path);
    const rank = isOwn ? 0 : text.includes(basename(model)) || (guid && text.includes(guid)) ? 2 : 1;
    for (const [at, item] of items.entries()) {
      if ((isOwn && item.kind === 'file') || rank <= (found.get(item)?.rank ?? -1)) continue;
      const match = patterns[at].exec(text);
      const own = item.kind === 'file' ? basename(item.name) : item.name;
      if (match)
        found.set(item, {
          name: own,
          file: files.show(path),
          line: lineAt(text, match.index + match[0].length - 1),
          rank,
        });
    }
  }
  return new Map([...found].map(([item, { rank: _, ...mention }]) => [item, mention]));
}
