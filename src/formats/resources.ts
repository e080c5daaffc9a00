import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { MotionQcError } from '../base/errors.js';
import { enforceLimit } from '../base/limits.js';

const PROJECT_MARKERS = ['.git', 'motionqc.config.json'];

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** Exporters also write a literal "%" unescaped, so only well-formed escapes are decoded. */
export function decodeUri(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The nearest repository or config folder above; else the working folder if it holds the model; else its own. */
function projectFolder(modelFolder: string): string {
  for (let folder = modelFolder; folder !== dirname(folder); folder = dirname(folder)) {
    if (PROJECT_MARKERS.some((marker) => existsSync(join(folder, marker)))) return folder;
  }
  const working = realpathSync(process.cwd());
  return working !== parse(working).root && contains(working, modelFolder) ? working : modelFolder;
}

/** The only way a model reaches other files: never a URL, and nothing outside the project folder. */
export class Resources {
  /** Content hash of each file asked for, by its path from the model; null where there was none. */
  readonly used = new Map<string, string | null>();
  readonly #folder: string;
  readonly #root: string;

  constructor(modelPath: string, root?: string) {
    this.#folder = realpathSync(dirname(resolve(modelPath)));
    this.#root = root ? realpathSync(root) : projectFolder(this.#folder);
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
    const path = resolve(this.#folder, name.replaceAll('\\', '/'));
    const key = relative(this.#folder, path).replaceAll(sep, '/');
    const real = existsSync(path) ? realpathSync(path) : undefined;
    if (!contains(this.#root, real ?? path)) {
      throw new MotionQcError(
        'RESOURCE_REFUSED',
        `The file names ${name}, which is outside its project folder.`,
        'Move the resource under the project folder, or widen the folder with --root.',
      );
    }
    const stats = real ? statSync(real) : undefined;
    if (!real || !stats?.isFile()) {
      this.used.set(key, null);
      throw new MotionQcError(
        'RESOURCE_MISSING',
        `The file needs ${name}, which is not there.`,
        'Keep the model together with its buffers and textures, or export a GLB.',
      );
    }
    enforceLimit('fileBytes', stats.size, name);
    const bytes = readFileSync(real);
    this.used.set(key, sha256(bytes));
    return bytes;
  }

  /** Reads a relative path whatever its letter case, as Windows would. Undefined when there is no such file. */
  find(name: string): Uint8Array | undefined {
    let path = this.#folder;
    for (const part of name.split('/')) {
      const listed = existsSync(join(path, part)) ? undefined : this.#list(path);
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
    const readable = existsSync(folder) && contains(this.#root, realpathSync(folder)) && statSync(folder).isDirectory();
    return readable ? readdirSync(folder).sort() : [];
  }
}
