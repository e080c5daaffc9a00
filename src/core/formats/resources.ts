import { hexToBytes } from '@noble/hashes/utils.js';
import { dirname, join, relative, resolve } from 'pathe';
import { MotionQcError, messageOf } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { enforceLimit } from '../base/limits.js';
import { contains } from '../base/paths.js';
import type { Platform } from '../base/platform.js';

const PROJECT_MARKERS = ['.git', 'motionqc.config.json'];

/** Exporters also write a literal "%" unescaped, so only well-formed escapes are decoded. */
export function decodeUri(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (run) => new TextDecoder().decode(hexToBytes(run.replaceAll('%', ''))));
}

function realPath(platform: Platform, path: string): string {
  return platform.stat(path)?.realPath ?? resolve(platform.cwd(), path);
}

/** The nearest repository or config folder above; else the working folder if it holds the model; else its own. */
function projectFolder(platform: Platform, modelFolder: string): string {
  for (let folder = modelFolder; folder !== dirname(folder); folder = dirname(folder)) {
    if (PROJECT_MARKERS.some((marker) => platform.stat(join(folder, marker)))) return folder;
  }
  const working = realPath(platform, '.');
  return working !== dirname(working) && contains(working, modelFolder) ? working : modelFolder;
}

/** The only way a model reaches other files: never a URL, and nothing outside the project folder. */
export class Resources {
  /** Content hash of each file asked for, by its path from the model; null where none could be read. */
  readonly used = new Map<string, string | null>();
  /** The project folder. */
  readonly root: string;
  /** The model's own. */
  readonly folder: string;
  readonly #platform: Platform;

  constructor(platform: Platform, modelPath: string, root?: string) {
    this.#platform = platform;
    this.folder = realPath(platform, dirname(modelPath));
    this.root = root ? realPath(platform, root) : projectFolder(platform, this.folder);
  }

  /** Reads a glTF URI: a percent-encoded path from the model's folder. */
  readUri(uri: string): Uint8Array<ArrayBuffer> {
    if (/^([a-z][a-z\d+.-]+:|[/\\]{2})/i.test(uri)) {
      throw new MotionQcError(
        'RESOURCE_REFUSED',
        `The file names the URL ${uri}, and motionqc never fetches one.`,
        'Put the resource beside the model and name it by a relative path, or export a GLB.',
      );
    }
    return this.read(decodeUri(uri));
  }

  read(name: string): Uint8Array<ArrayBuffer> {
    const path = resolve(this.folder, name.replaceAll('\\', '/'));
    const key = relative(this.folder, path);
    const stats = this.#platform.stat(path);
    if (!contains(this.root, stats?.realPath ?? path)) {
      throw new MotionQcError(
        'RESOURCE_REFUSED',
        `The file names ${name}, which is outside its project folder.`,
        'Move the resource under the project folder, or widen the folder with --root.',
      );
    }
    if (!stats?.isFile) {
      this.used.set(key, null);
      throw new MotionQcError(
        'RESOURCE_MISSING',
        `The file needs ${name}, which is not there.`,
        'Keep the model together with its buffers and textures, or export a GLB.',
      );
    }
    enforceLimit('fileBytes', stats.size, name);
    try {
      const bytes = this.#platform.read(stats.realPath);
      this.used.set(key, (this.#platform.sha256 ?? sha256)(bytes));
      return bytes;
    } catch (error) {
      this.used.set(key, null);
      throw new MotionQcError(
        'RESOURCE_MISSING',
        `The file needs ${name}, which could not be read: ${messageOf(error)}`,
        'Check its permissions, and that no other program has it locked.',
      );
    }
  }

  /** Reads a relative path whatever its letter case, as Windows would. Undefined when no such file can be read. */
  find(name: string): Uint8Array | undefined {
    let path = this.folder;
    for (const part of name.split('/')) {
      const listed = this.#platform.stat(join(path, part)) ? undefined : this.#list(path);
      path = join(path, listed?.find((entry) => entry.toLowerCase() === part.toLowerCase()) ?? part);
    }
    try {
      return this.read(path);
    } catch (error) {
      if (error instanceof MotionQcError && error.code.startsWith('RESOURCE_')) return undefined;
      throw error;
    }
  }

  #list(folder: string): string[] {
    const stats = this.#platform.stat(folder);
    return stats && !stats.isFile && contains(this.root, stats.realPath) ? this.#platform.list(folder).sort() : [];
  }
}
