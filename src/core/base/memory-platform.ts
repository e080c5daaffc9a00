import { basename, dirname, resolve } from 'pathe';
import type { Platform } from './platform.js';

/** The folder that relative names start from. It is not the top, so that a name may begin with "../". */
const WORKING_FOLDER = '/motionqc';

export interface MemoryFile {
  /** A path, with forward slashes. Files find their neighbours by it. */
  name: string;
  bytes: Uint8Array | ArrayBuffer;
}

function viewOf(bytes: MemoryFile['bytes']): Uint8Array<ArrayBuffer> {
  return (ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes)) as Uint8Array<ArrayBuffer>;
}

/** A platform of files in hand. `readFile` is asked for any other, by its path from the working folder. */
export function memoryPlatform(
  files: readonly MemoryFile[],
  readFile?: (path: string) => MemoryFile['bytes'] | undefined,
): Platform {
  const contents = new Map<string, MemoryFile['bytes'] | undefined>();
  const folders = new Map<string, Set<string>>([[WORKING_FOLDER, new Set()]]);
  for (const { name, bytes } of files) {
    contents.set(resolve(WORKING_FOLDER, name), bytes);
    for (let path = resolve(WORKING_FOLDER, name); path !== dirname(path); path = dirname(path))
      folders.set(dirname(path), (folders.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
  }
  const contentOf = (path: string): MemoryFile['bytes'] | undefined => {
    const isInside = path.startsWith(`${WORKING_FOLDER}/`);
    if (isInside && !contents.has(path) && !folders.has(path))
      contents.set(path, readFile?.(path.slice(WORKING_FOLDER.length + 1)));
    return contents.get(path);
  };
  return {
    cwd: () => WORKING_FOLDER,
    stat(path) {
      const realPath = resolve(WORKING_FOLDER, path);
      const content = contentOf(realPath);
      return content || folders.has(realPath)
        ? { realPath, size: content?.byteLength ?? 0, isFile: content !== undefined }
        : undefined;
    },
    list: (folder) => [...(folders.get(resolve(WORKING_FOLDER, folder)) ?? [])],
    read(path) {
      const content = contentOf(resolve(WORKING_FOLDER, path));
      if (!content) throw new Error('it is not among the files given');
      return viewOf(content);
    },
    importModule: () => Promise.reject(new Error('modules are not loaded here; pass rules in the "plugins" option')),
  };
}

/** A platform on which these files, by their real paths, have other content. They need not be there. */
export function withFiles(platform: Platform, files: readonly MemoryFile[]): Platform {
  const contents = new Map(files.map(({ name, bytes }) => [resolve(platform.cwd(), name), viewOf(bytes)]));
  const realOf = (path: string): string => platform.stat(path)?.realPath ?? resolve(platform.cwd(), path);
  return {
    ...platform,
    stat(path) {
      const realPath = realOf(path);
      const content = contents.get(realPath);
      return content ? { realPath, size: content.length, isFile: true } : platform.stat(path);
    },
    read: (path) => contents.get(realOf(path)) ?? platform.read(path),
  };
}
