import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { WildFile } from './lists.js';

const git = (clone: string, ...words: string[]) => execFileSync('git', ['-C', clone, ...words], { maxBuffer: 2 ** 30 });

function write(path: string, bytes: Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

/** The buffers and images of a .gltf, by their paths from it, as of the commit that added it. */
function resourcesOf(clone: string, blob: string, gltf: Buffer): [string, Buffer][] {
  const { buffers = [], images = [] }: Record<string, { uri?: string }[]> = JSON.parse(gltf.toString());
  const names = [...buffers, ...images].flatMap(({ uri }) =>
    uri && !uri.startsWith('data:') ? [posix.normalize(decodeURIComponent(uri))] : [],
  );
  if (names.some((name) => name.startsWith('..'))) throw new Error(`Blob ${blob} names a file above its folder.`);
  if (names.length === 0) return [];
  const commit = `${git(clone, 'log', '--all', '--reverse', '--format=%H', `--find-object=${blob}`)}`.slice(0, 40);
  const entries = `${git(clone, 'ls-tree', '-rz', commit)}`.split('\0');
  const folder = posix.dirname(entries.find((entry) => entry.includes(blob))?.split('\t')[1] ?? '');
  return names.map((name) => [name, git(clone, 'cat-file', 'blob', `${commit}:${posix.join(folder, name)}`)]);
}

/** Writes each file that the folder lacks, if its repository is cloned at CLONES/OWNER/NAME. */
export function fill(folder: string, files: WildFile[], clones: string): void {
  for (const { file, repository, blob } of files) {
    const [path, clone] = [join(folder, file), join(clones, repository)];
    if (existsSync(path) || !existsSync(clone)) continue;
    const bytes = git(clone, 'cat-file', 'blob', blob);
    if (/\.gltf$/i.test(file))
      for (const [name, resource] of resourcesOf(clone, blob, bytes)) write(join(dirname(path), name), resource);
    write(path, bytes);
  }
}

/** A line for each file that is missing, or is not the listed blob. */
export function mismatches(folder: string, files: WildFile[]): string[] {
  return files.flatMap(({ file, repository, blob }) => {
    const path = join(folder, file);
    if (!existsSync(path)) return [`${file} is missing: blob ${blob} of ${repository}`];
    const bytes = readFileSync(path);
    const hash = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
    return hash === blob ? [] : [`${file} is not blob ${blob} of ${repository}`];
  });
}
