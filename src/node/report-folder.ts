import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { MotionQcError, messageOf } from '../core/base/errors.js';
import { fileName } from '../core/base/escape.js';
import { DEFAULT_OUT } from '../core/commands/option-groups.js';
import { jsonFileText, vetFolderOutput, writeOutput } from './output.js';
import { nodePlatform } from './platform.js';

/** Beside report.html, what it embeds, so that `merge` can build a page without the models at hand. */
export const PAGE_DATA = 'report.data.json';
/** Beside a build's report, the hash of what passed. */
export const STAMP = '.passed';

/** A recipe's default folder. Drafted recipes all have one file name, so such a recipe goes by its folder's. */
export function buildFolderOf(recipe: string): string {
  const { dir, name } = parse(resolve(recipe));
  const own = name.replace(/\.recipe$/, '');
  return `${DEFAULT_OUT}/build-${fileName(own === 'motionqc' ? parse(dir).base : own)}`;
}

const PAGE = /^<!doctype html>[\s\S]*<title>[^<]* · motionqc<\/title>/;

/**
 * The documents of each kind of report, and how each begins. Only a file that begins so is ever removed, since another
 * tool's junit.xml may share the folder. The first of each kind lists the sheets.
 */
const DOCUMENTS = {
  check: {
    'report.json': /^\{\s*"schemaVersion": \d+,[\s\S]*"name": "motionqc"/,
    'report.html': PAGE,
    [PAGE_DATA]: /^\{"version":\d+,"blocks":\[/,
    'summary.md': /^## \S+ motionqc: (pass|fail)/,
    'junit.xml': /^<\?xml[^>]*>\s*<testsuites name="motionqc"/,
    'report.sarif': /"driver": \{\s*"name": "motionqc"/,
    [STAMP]: /^[\da-f]{64}$/,
  },
  diff: {
    'diff.json': /^\{\s*"schemaVersion": \d+,\s*"before":/,
    'diff.html': PAGE,
    'diff.md': /^## .* → .*\n\n.*\.\n/,
  },
  retarget: { 'retarget.json': /^\{\s*"schemaVersion": \d+,\s*"verdict": "\w+",\s*"target":/ },
};

export type ReportKind = keyof typeof DOCUMENTS;

const HEAD_BYTES = 4096;

/** Empty for a file that cannot be read. */
function headOf(path: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return head.toString('utf8', 0, readSync(file, head));
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Milliseconds. Infinite for a file that is not there. */
function writeTimeOf(path: string): number {
  try {
    return statSync(path).mtimeMs;
  } catch {
    return Infinity;
  }
}

/** Whether a path stays under sheets/ on every system. Its names may be in any script. */
export function isSheetPath(path: string): boolean {
  return /^sheets(\/[^./\\:\p{Cc}][^/\\:\p{Cc}]*)+\.(png|gif)$/u.test(path);
}

/** The sheets and previews that a report of any kind names. */
function sheetsIn(report: unknown): string[] {
  if (typeof report !== 'object' || report === null) return [];
  return Object.entries(report).flatMap(([key, value]) =>
    (key === 'sheet' || key === 'preview') && typeof value === 'string' && isSheetPath(value) ? value : sheetsIn(value),
  );
}

/** Godot's editor would import each sheet as a texture. A folder of the user's own naming may hold what the game needs. */
function hideFromGodot(folder: string): void {
  if (!basename(folder).startsWith('motionqc-') || !existsSync(join(dirname(folder), 'project.godot'))) return;
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, '.gdignore'), '', { flag: 'wx' });
  } catch {
    // It is there already, or the report's own writing will fail and say why.
  }
}

/**
 * The one writer of a report's folder. After a run the folder holds that run's report, and after a run that stopped
 * short, none. Files that motionqc did not write are left as they are.
 */
export class ReportFolder {
  readonly path: string;
  /** The report that the folder held at first. */
  readonly earlier: unknown;
  readonly #documents: Record<string, RegExp>;
  readonly #index: string;
  /** The sheets that are motionqc's, each with the time after which a write to it was someone else's. */
  readonly #sheets = new Map<string, number>();
  /** The documents of the report that is being written. */
  readonly #written = new Set<string>();

  constructor(path: string, kind: ReportKind) {
    this.path = path;
    this.#documents = DOCUMENTS[kind];
    this.#index = Object.keys(this.#documents)[0];
    const index = join(path, this.#index);
    try {
      this.earlier = this.#holds(this.#index) ? JSON.parse(readFileSync(index, 'utf8')) : undefined;
      const time = writeTimeOf(index);
      for (const sheet of sheetsIn(this.earlier)) this.#sheets.set(sheet, time);
    } catch {
      // A damaged report names no sheets.
    }
  }

  /** Runs `work`, which writes the report. If it throws or is interrupted, no report is left. */
  async fill<Result>(work: () => Promise<Result>): Promise<Result> {
    process.on('exit', this.clear);
    try {
      return await work();
    } catch (error) {
      this.clear();
      throw error;
    } finally {
      process.off('exit', this.clear);
    }
  }

  /** Removes the earlier verdict before the work starts, since a run that is killed has no time to. */
  begin(): void {
    vetFolderOutput(this.path);
    this.#removeDocuments();
    hideFromGodot(resolve(this.path));
  }

  /** Removes all of the report that it can. Synchronous, so that it can run as the process exits. */
  readonly clear = (): void => {
    this.#written.clear();
    this.#removeSheets([]);
    try {
      this.#removeDocuments();
    } catch {
      // The fault that stopped the run is the one to report.
    }
  };

  async write(name: string, text: string): Promise<void> {
    await writeOutput(join(this.path, name), text);
    this.#written.add(name);
  }

  /** A picture that is already there is left alone, which keeps a cached run quick. */
  async writeSheet(name: string, bytes: Uint8Array): Promise<void> {
    const path = join(this.path, name);
    const present = await readFile(path).catch(() => undefined);
    if (!present?.equals(bytes)) await writeOutput(path, bytes);
    this.#sheets.set(name, writeTimeOf(path));
  }

  /** Writes the report itself, last, and removes what is no part of it. */
  async finish(report: object): Promise<void> {
    await this.write(this.#index, jsonFileText(report));
    this.#removeDocuments();
    this.#removeSheets(sheetsIn(report));
    this.#written.clear();
  }

  /** The size of each document that is there, but for the stamp, and of each of a report's sheets. */
  sizesOf(report: unknown): (number | undefined)[] {
    const names = [...Object.keys(this.#documents).filter((name) => name !== STAMP), ...sheetsIn(report)];
    return names.map((name) => nodePlatform.stat(join(this.path, name))?.size);
  }

  #holds(name: string): boolean {
    return this.#documents[name].test(headOf(join(this.path, name)));
  }

  #removeDocuments(): void {
    for (const name of Object.keys(this.#documents).filter((own) => !this.#written.has(own) && this.#holds(own))) {
      const path = join(this.path, name);
      try {
        rmSync(path, { force: true });
      } catch (error) {
        const message = `Could not remove ${path}, which is of an earlier run: ${messageOf(error)}`;
        throw new MotionQcError('OUTPUT_FAILED', message, 'Remove it, or choose another place with --out.');
      }
    }
  }

  #removeSheets(kept: string[]): void {
    const names = new Set(kept);
    const stale = [...this.#sheets].filter(([name]) => !names.has(name));
    if (stale.length === 0) return;
    // On some disks, a name that differs only in case is the same file.
    const byLowerCase = new Map(kept.map((name) => [name.toLowerCase(), name]));
    const inodeOf = (name: string): bigint => statSync(join(this.path, name), { bigint: true }).ino;
    for (const [name, time] of stale) {
      this.#sheets.delete(name);
      const [path, twin] = [join(this.path, name), byLowerCase.get(name.toLowerCase())];
      try {
        const isInside = realpathSync(path).startsWith(realpathSync(this.path) + sep);
        if (!isInside || writeTimeOf(path) > time || (twin && inodeOf(twin) === inodeOf(name))) continue;
        rmSync(path);
        for (let folder = dirname(name); folder !== '.'; folder = dirname(folder)) rmdirSync(join(this.path, folder));
      } catch {
        // It is gone already, or its folder holds more.
      }
    }
  }
}

/** Runs a command's `work` on its report folder, from which the earlier verdict is gone. */
export function replaceReport<Result>(
  path: string,
  kind: ReportKind,
  work: (folder: ReportFolder) => Promise<Result>,
): Promise<Result> {
  const folder = new ReportFolder(path, kind);
  return folder.fill(() => {
    folder.begin();
    return work(folder);
  });
}
