import { basename, dirname, join, relative } from 'pathe';
import { MotionQcError, messageOf } from '../base/errors.js';
import { globOfFile, globOfName } from '../base/globs.js';
import { contains, displayPath } from '../base/paths.js';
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

/** What engines generate. */
const GENERATED = /^(Library|Temp|Intermediate|Saved)$/;
const IGNORED = /^\.|~$|^node_modules$/;
const LFS_POINTER = 'version https://git-lfs';

const keyOf = (path: string): string => path.normalize().toLowerCase();

/** The files under a folder. Nothing else is ever read, so no path in a project can lead out of it. */
export class ProjectFiles {
  readonly paths: string[] = [];
  readonly sources = new Set<string>();
  readonly unread: Unread[] = [];
  readonly platform: Platform;
  readonly folder: string;
  readonly #exact = new Set<string>();
  readonly #loose = new Map<string, string>();
  readonly #takes = new Map<string, Promise<TakeList | string>>();

  /** With `only`, the folder is not searched. */
  constructor(platform: Platform, folder: string, only?: string[]) {
    this.platform = platform;
    this.folder = folder;
    const stats = platform.stat(folder);
    if (!stats || stats.isFile)
      throw new MotionQcError(
        'PROJECT_INVALID',
        `The project ${this.show(folder)} ${stats ? 'is a file, not a folder' : 'does not exist'}.`,
        'Give --project the folder of a Godot, Unity or Unreal project.',
      );
    if (only) for (const path of only) this.#add(path);
    else this.#scan(folder, stats.realPath, 0, false);
  }

  #scan(folder: string, realRoot: string, depth: number, isInGodot: boolean): void {
    if (depth > PROJECT_LIMITS.nesting) throw this.pastLimit({ file: folder }, 'nesting', 'levels of folders');
    const names = new Set(this.#attempt(folder, () => this.platform.list(folder)).sort());
    if (depth > 0 && names.has('.gdignore')) return;
    const isGodot = isInGodot || names.has('project.godot');
    for (const name of names) {
      const path = join(folder, name);
      const stats = IGNORED.test(name) ? undefined : this.platform.stat(path);
      if (!stats) continue;
      if (!contains(realRoot, stats.realPath)) this.skip({ file: path }, 'it is a link out of the project');
      else if (stats.isFile) this.#add(path);
      else {
        // A linked folder is read where it really is, which also ends any cycle.
        const isLink = keyOf(stats.realPath) !== keyOf(join(realRoot, relative(this.folder, path)));
        const isTeams = !GENERATED.test(name) || names.has(`${name}.meta`) || (isGodot && depth > 0);
        if (!isLink && isTeams) this.#scan(path, realRoot, depth + 1, isGodot);
      }
    }
  }

  #add(path: string): void {
    if (this.paths.push(path) > PROJECT_LIMITS.files) throw this.pastLimit({ file: this.folder }, 'files', 'files');
    this.#exact.add(path);
    this.#loose.set(keyOf(path), path);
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
    return this.#exact.has(path) ? path : this.#loose.get(keyOf(path));
  }

  size(file: string): number {
    return this.platform.stat(file)?.size ?? 0;
  }

  /** A file's text, with "\n" ending its lines; undefined, and listed as unread, for a Git LFS pointer. */
  text(file: string): string | undefined {
    const text = this.peek(file);
    this.sources.add(file);
    if (!text.startsWith(LFS_POINTER)) return text;
    this.skip({ file }, 'it is a Git LFS pointer; run "git lfs pull"');
    return undefined;
  }

  /** The same for a file that may prove to be of no concern. */
  peek(file: string): string {
    if (this.size(file) > PROJECT_LIMITS.fileBytes) throw this.pastLimit({ file }, 'fileBytes', 'bytes');
    const bytes = this.#attempt(file, () => this.platform.read(file));
    // Unreal's editor writes UTF-16 as soon as one letter is not ASCII.
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  }

  /** A model's takes, or why they are not known. The check of the model itself reports its faults. */
  takes(model: string): Promise<TakeList | string> {
    const known =
      this.#takes.get(model) ?? listTakes(this.platform, model).catch(() => `${basename(model)} cannot be read`);
    this.#takes.set(model, known);
    return known;
  }

  show(path: string): string {
    return displayPath(this.platform.cwd(), path);
  }

  skip({ file, line }: Place, message: string): void {
    const isKnown = this.unread.some((own) => own.file === file && own.line === line && own.message === message);
    if (!isKnown) this.unread.push({ file, line, message });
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
    isDerived: true,
    rules: {},
    ...settings,
  };
}
