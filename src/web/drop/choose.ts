import { SKIPPED } from '../../core/base/paths.js';
import type { Dropped } from './messages.js';

async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // They come a hundred at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return entries;
    entries.push(...some);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isDirectory) {
    const entries = (await entriesIn(entry as FileSystemDirectoryEntry)).filter(({ name }) => !SKIPPED.test(name));
    return (await Promise.all(entries.map(filesUnder))).flat();
  }
  const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  return [{ name: entry.fullPath.slice(1), file }];
}

async function filesBehind(handle: FileSystemHandle, name = handle.name): Promise<Dropped[]> {
  if (handle instanceof FileSystemFileHandle) return [{ name, file: await handle.getFile() }];
  const files: Dropped[][] = [];
  for await (const [own, below] of handle as FileSystemDirectoryHandle)
    if (!SKIPPED.test(own)) files.push(await filesBehind(below, `${name}/${own}`));
  return files.flat();
}

/** Chromium lists a folder for a page on disk only through its handle. Other browsers have only its entry. */
type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> };

/** The files of a drop, and all that are in its folders. It must be called while the event lasts. */
export async function droppedFiles({ items }: DataTransfer): Promise<Dropped[]> {
  const found = [...items].map((item: Item): Dropped[] | Promise<Dropped[]> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return item.getAsFileSystemHandle?.().then(filesBehind) ?? filesUnder(entry);
    return file ? [{ name: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

export function chosenFiles({ files }: HTMLInputElement): Dropped[] {
  return [...(files ?? [])]
    .map((file) => ({ name: file.webkitRelativePath || file.name, file }))
    .filter(
      ({ name }) =>
        !name
          .split('/')
          .slice(1)
          .some((step) => SKIPPED.test(step)),
    );
}
