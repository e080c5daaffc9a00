import { basename, dirname, join, relative } from 'pathe';
import { MotionQcError, messageOf } from '../base/errors.js';
import { globOfFile, globOfName } from '../base/globs.js';
import { contains, displayPath, looseKey } from '../base/paths.js';
import type { Platform } from '../base/platform.js';
import type { Layer } from '../config/config.js';
import type { TakeList } from '../formats/take-list.js';
import { listTakes } from '../formats/takes.js';
import type { Unread } from '../states/state-set.js';

/** Far above real use. */
export const PROJECT_LIMITS = {
  files: 1_000_000,
  fileBytes: 2 ** 28,
  /** Of folders, of values in a file, and of graphs, machines and scenes within each other. */
  nesting: 64,
  /** Of a scene's nodes. */
  depth: 512,
  /** In one graph, a shared part counted at each use. */
  nodes: 20_000,
  /** In one set, once wildcards are expanded. */
  transitions: 200_000,
} as const;

/** A place in a project file. */
export interface Place {
  file: string;
  line?: number;
}

/** The folders that Unity and Unreal generate, and what stands beside them there. Elsewhere such a folder is the team's. */
const GENERATED = [
  { folder: /^(Library|Temp)$/, beside: /^(Assets|ProjectSettings)$/ },
  { folder: /^(Intermediate|Saved)$/, beside: /\.(uproject|uplugin)$/i },
];
const IGNORED = /^\.|~$|^node_modules$/;
const LFS_POINTER = 'version https://git-lfs';

/** A model's takes, or why they are not known. */
export type Listing = TakeList | string;

export const listingOf = (platform: Platform, model: string): Promise<Listing> =>
  listTakes(platform, model).catch(() => `${basename(model)} cannot be read`);

/** The files under a folder. Nothing else is ever read, so no path in a project can lead out of it. */
export class ProjectFiles {
  readonly paths: string[] = [];
  readonly sources = new Set<string>();
  readonly unread: Unread[] = [];
  /** The files that would have been read, and are Git LFS pointers. */
  readonly pointers = new Set<string>();
  /** By model. A caller that has them at hand may fill it. */
  readonly listings = new Map<string, Listing>();
  readonly platform: Platform;
  readonly folder: string;
  readonly #skipped = new Set<string>();
  readonly #exact = new Set<string>();
  readonly #loose = new Map<string, string>();

  /** With `only`, the folder is not searched. */
  constructor(platform: Platform, folder: string, only?: string[]) {
    this.platform = platform;
    this.folder = folder;
    const stats = platform.stat(folder);
    if (!stats || stats.isFile)
      throw new MotionQcError(
        'PROJECT_INVALID',
        `The project ${this.show(folder)} ${stats ? 'is a file, not a folder' : 'does not exist'}.`,
        'Give --project, or the config’s "project", the folder of a Godot, Unity or Unreal project.',
      );
    if (only) for (const path of only) this.#add(path);
    else this.#scan(folder, stats.realPath, 0);
  }

  #scan(folder: string, realRoot: string, depth: number): void {
    if (depth > PROJECT_LIMITS.nesting) throw this.pastLimit({ file: folder }, 'nesting', 'levels of folders');
    const names = new Set(this.#attempt(folder, () => this.platform.list(folder)).sort());
    if (depth > 0 && names.has('.gdignore')) return;
    // Only Unity gives a folder a .meta, and a Godot project may well have its own "Assets".
    const isGenerated = (name: string): boolean =>
      !names.has(`${name}.meta`) &&
      !names.has('project.godot') &&
      GENERATED.some((own) => own.folder.test(name) && [...names].some((other) => own.beside.test(other)));
    for (const name of names) {
      const path = join(folder, name);
      const stats = IGNORED.test(name) ? undefined : this.platform.stat(path);
      if (!stats) continue;
      if (!contains(realRoot, stats.realPath)) this.skip({ file: path }, 'it is a link out of the project');
      else if (stats.isFile) this.#add(path);
      else {
        // A linked folder is read where it really is, which also ends any cycle.
        const isLink = looseKey(stats.realPath) !== looseKey(join(realRoot, relative(this.folder, path)));
        if (!isLink && !isGenerated(name)) this.#scan(path, realRoot, depth + 1);
      }
    }
  }

  #add(path: string): void {
    if (this.paths.push(path) > PROJECT_LIMITS.files) throw this.pastLimit({ file: this.folder }, 'files', 'files');
    this.#exact.add(path);
    this.#loose.set(looseKey(path), path);
  }

  #attempt<Value>(file: string, action: () => Value): Value {
    try {
      return action();
    } catch (error) {
      throw this.invalid({ file }, `it could not be read (${messageOf(error)})`, 'Check its permissions.');
    }
  }

  matching(pattern: RegExp): string[] {
    return this.paths.filter((path) => pattern.test(basename(path)));
  }

  /** The file at a path, in any letter case, as on the systems where most projects are made. */
  find(path: string): string | undefined {
    return this.#exact.has(path) ? path : this.#loose.get(looseKey(path));
  }

  /** Whether a path leads into the project and to nothing. A state that names such a file as its clip's fails. */
  isLost(path: string): boolean {
    return contains(this.folder, path) && !this.find(path) && !this.platform.stat(path);
  }

  size(file: string): number {
    return this.platform.stat(file)?.size ?? 0;
  }

  /** A file's text, with "\n" ending its lines; undefined for a Git LFS pointer, which fails the run. */
  text(file: string): string | undefined {
    const text = this.peek(file);
    this.sources.add(file);
    if (!text.startsWith(LFS_POINTER)) return text;
    this.pointers.add(file);
    return undefined;
  }

  /** The same for a file that may prove to be of no concern. */
  peek(file: string): string {
    const bytes = this.bytes(file);
    // Unreal's editor writes UTF-16 as soon as one letter is not ASCII.
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  }

  bytes(file: string): Uint8Array {
    if (this.size(file) > PROJECT_LIMITS.fileBytes) throw this.pastLimit({ file }, 'fileBytes', 'bytes');
    return this.#attempt(file, () => this.platform.read(file));
  }

  /** A model's takes, or why they are not known. The check of the model itself reports its faults. */
  async takes(model: string): Promise<Listing> {
    const known = this.listings.get(model) ?? (await listingOf(this.platform, model));
    this.listings.set(model, known);
    return known;
  }

  show(path: string): string {
    return displayPath(this.platform.cwd(), path);
  }

  skip({ file, line }: Place, message: string): void {
    const key = JSON.stringify([file, line, message]);
    if (!this.#skipped.has(key)) this.unread.push({ file, line, message });
    this.#skipped.add(key);
  }

  invalid({ file, line }: Place, cause: string, hint?: string): MotionQcError {
    return new MotionQcError(
      'PROJECT_INVALID',
      `${this.show(file)}${line ? `, line ${line}` : ''}: ${cause}.`,
      hint ?? 'Mend that line, or save the file again from the editor. If it was merged, look for conflict markers.',
    );
  }

  pastLimit(place: Place, limit: keyof typeof PROJECT_LIMITS, what: string): MotionQcError {
    const cause = `it has more than ${PROJECT_LIMITS[limit].toLocaleString('en-US')} ${what}, which is the limit`;
    return this.invalid(place, cause, 'Look for a part that holds itself, or give --project a smaller folder.');
  }
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** Settings for one model, or for one clip in it. */
export function layerOf(model: string, settings: Partial<Layer>, clip?: string): Layer {
  const clips = clip === undefined ? {} : { clips: globOfName(clip) };
  return {
    folder: dirname(model),
    files: globOfFile(basename(model)),
    ...clips,
    only: { file: model, clip },
    isDerived: true,
    rules: {},
    ...settings,
  };
}
