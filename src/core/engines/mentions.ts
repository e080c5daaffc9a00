import { basename, relative, resolve } from 'pathe';
import type { Platform } from '../base/platform.js';
import type { Item } from '../compare/comparison.js';
import type { Mention } from '../rules/api/change-rule.js';
import { lineAt, ProjectFiles } from './project-files.js';

// Whether a game still asks for a thing that a model has lost. Scripts build names as they please, so this is a search
// of the project's text, and no reading of it.

export const TEXT_FILE =
  /\.(tscn|tres|escn|godot|import|gd|cs|unity|prefab|controller|overridecontroller|mask|anim|playable|asset|mat|meta|t3d|copy|ini|cpp|h|hpp|lua|rs|py|js|ts|json|cfg|xml|ya?ml|toml|csv)$/i;
/** What Godot and Unity save, in which every use of another file is written out. */
const ENGINE_DATA = /\.(tscn|tres|escn|unity|prefab|controller|overridecontroller|mask|anim|playable|asset|mat)$/i;
/** Folders for code that others wrote, which knows nothing of this game's models. */
const OTHERS_CODE = /(^|\/)(addons|Packages|Plugins|Standard Assets)\//;
const LINK = /["'/]([^"'/\n]{1,200}\.\w{2,4})(?=["'])|guid: (\w+)/g;
/** Bytes. A larger file is baked data. */
const LARGEST = 2 ** 26;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A name as Godot imports it: some signs are replaced, and a loop's suffix is taken for a setting. */
const inGodot = (name: string): string[] => [name.replace(/[.:@/"%]/g, '_'), name.replace(/[-_](loop|cycle)$/i, '')];

/** The ways in which a game may write a name, less those by which it would find the thing under its new one. */
function spellingsOf({ kind, name, newName }: Item, isGodot: boolean): string[] {
  const withEngines = (text: string): string[] => [text, ...(isGodot ? inGodot(text) : [])];
  const own =
    kind === 'pointer' ? name.split('/').slice(2, 3) : [name, ...(kind === 'clip' ? name.split('|').slice(-1) : [])];
  const found = newName === undefined ? [] : withEngines(newName);
  return [...new Set(own.flatMap(withEngines))].filter((text) => text && !found.includes(text));
}

/** A name counts as a string, a step of a path or a YAML value, and not as a word of code or of a comment. */
function namePattern(item: Item, isGodot: boolean): string {
  const names = spellingsOf(item, isGodot).map(escaped).join('|') || '(?!)';
  return `(?:^|["'\`/:|$%]|: |- |blendShape\\.)(?:${names})(?![\\w-]| \\w|\\.\\d)`;
}

/** A file is asked for by its name, by its path if it has kept that name, or in Unity by its GUID. */
function filePattern({ name, newName }: Item, folder: string, cwd: string, guid?: string): string {
  const keepsName = newName !== undefined && basename(newName) === basename(name);
  const way = keepsName
    ? `(?:://|["'](?:\\.?/)?)${escaped(relative(folder, resolve(cwd, name)))}`
    : `["'/]${escaped(basename(name))}`;
  return `${way}(?![\\w.-])${guid && newName === undefined ? `|guid: ${guid}` : ''}`;
}

/** How Unity knew a model: by a GUID, and each thing in it by a number. */
interface UnityIds {
  guid?: string;
  numbers: Map<string, string>;
}

/** The tables of a .meta in which Unity keeps every name that it has ever met, used or not. */
const NUMBERED = /^ +(?:\d+: (-?\d+)\n +second: |(\d+): )(.+)$/gm;
const GUID = /^guid: (\w+)/m;

function unityIdsOf(past: Platform, model: string): UnityIds {
  const meta = `${model}.meta`;
  const text = past.stat(meta) ? new TextDecoder().decode(past.read(meta)).replaceAll('\r', '') : '';
  const numbers = [...text.matchAll(NUMBERED)].map(([, hashed, counted, name]): [string, string] => [
    name,
    hashed ?? counted,
  ]);
  return { guid: GUID.exec(text)?.[1], numbers: new Map(numbers) };
}

function patternOf(item: Item, { guid, numbers }: UnityIds, files: ProjectFiles, isGodot: boolean): RegExp {
  if (item.kind === 'file') return new RegExp(filePattern(item, files.folder, files.platform.cwd(), guid), 'm');
  const number = guid && item.kind === 'clip' ? numbers.get(item.name) : undefined;
  return new RegExp(`${namePattern(item, isGodot)}${number ? `|fileID: ${number}, guid: ${guid}` : ''}`, 'm');
}

/** A text of the project, and where it names each thing. */
interface Searched {
  path: string;
  /** How others refer to it, and whom it refers to: by a file's name, or by a GUID. */
  id: string;
  links: Set<string>;
  lines: (number | undefined)[];
}

const isScene = ({ path }: Searched): boolean => /\.(tscn|escn|unity|prefab)$/i.test(path);

/** The texts that refer to the model, the scenes that hold those, and the resources and scripts that such scenes use. */
function tiedTo(ids: (string | undefined)[], texts: Searched[]): Set<Searched> {
  const known = new Set(ids);
  const tied = new Set<Searched>();
  for (let size = -1; size < tied.size; ) {
    size = tied.size;
    for (const text of texts) {
      if (tied.has(text) || ![...text.links].some((link) => known.has(link))) continue;
      tied.add(text);
      known.add(text.id);
    }
  }
  const used = new Set([...tied].flatMap(({ links }) => [...links]));
  return new Set([...tied, ...texts.filter((text) => !isScene(text) && used.has(text.id))]);
}

/**
 * For each thing that the project under `folder` names, the line that does. `model` is the earlier path of the file that
 * held the things. The team's scripts all count. Scenes and resources count if they are tied to that model, since every
 * character has an "Idle"; if none is, the game loads it in a way that was not seen, and all count.
 */
export function findMentions(
  { today, past }: { today: Platform; past: Platform },
  folder: string,
  model: { path: string; formerPath: string },
  items: Item[],
): Map<Item, Mention> {
  const files = new ProjectFiles(today, resolve(today.cwd(), folder));
  const ids = unityIdsOf(past, model.formerPath);
  const isGodot = files.matching(/^project\.godot$|\.(tscn|gd)$/).length > 0;
  const patterns = items.map((item) => patternOf(item, ids, files, isGodot));
  const names = [model.path, model.formerPath].map((path) => basename(path));
  const isSidecar = (path: string): boolean => /\.(meta|import)$/.test(path);
  const texts = files.matching(TEXT_FILE).flatMap((path): Searched | [] => {
    // Another file's import settings are about that file's clips, and motionqc's own files are not the game's.
    if (isSidecar(path) && !names.includes(basename(path).replace(/\.\w+$/, ''))) return [];
    if (/(^|\/)motionqc[.-]/.test(relative(files.folder, path)) || files.size(path) > LARGEST) return [];
    const text = isSidecar(path)
      ? files.peek(path).replace(NUMBERED, (lines) => lines.replace(/.+/g, ''))
      : files.peek(path);
    const lines = patterns.map((pattern, at) => {
      const match = isSidecar(path) && items[at].kind === 'file' ? null : pattern.exec(text);
      return match ? lineAt(text, match.index + match[0].length - 1) : undefined;
    });
    const links = new Set([...text.matchAll(LINK)].map(([, name, guid]) => name ?? guid));
    const meta = files.find(`${path}.meta`);
    return { path, id: (meta && GUID.exec(files.peek(meta))?.[1]) ?? basename(path), links, lines };
  });
  const own = texts.filter(({ path }) => isSidecar(path));
  const others = texts.filter(({ path }) => !isSidecar(path));
  const tied = tiedTo([...names, ids.guid], others);
  const isTeams = ({ path }: Searched): boolean => !OTHERS_CODE.test(relative(files.folder, path));
  const loose = others.filter((text) => isTeams(text) && (tied.size === 0 || !ENGINE_DATA.test(text.path)));
  const inTurn = [...tied, ...loose, ...own];
  return new Map(
    items.flatMap((item, at) => {
      const text = (item.kind === 'file' ? [...inTurn, ...others] : inTurn).find(({ lines }) => lines[at]);
      const name = item.kind === 'file' ? basename(item.name) : item.name;
      return text ? [[item, { name, file: files.show(text.path), line: text.lines[at] ?? 1 }]] : [];
    }),
  );
}
