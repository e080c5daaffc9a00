import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { TEXT_FILE } from '../../src/core/engines/mentions.js';
import { resourcePaths } from '../../src/node/dependencies.js';

const git = (clone: string, words: string[], input?: string) =>
  execFileSync('git', ['-C', clone, ...words], { input, maxBuffer: 2 ** 30 });

/** Writes these files as of a commit. One that the clone lacks is left out. */
function writeFiles(clone: string, commit: string, paths: string[], folder: string): Buffer[] {
  const batch = git(clone, ['cat-file', '--batch'], paths.map((path) => `${commit}:${path}\n`).join(''));
  let at = 0;
  return paths.flatMap((path) => {
    const end = batch.indexOf('\n', at);
    const size = /^\w+ blob (\d+)$/.exec(batch.toString('utf8', at, end))?.[1];
    at = size === undefined ? end + 1 : end + Number(size) + 2;
    if (size === undefined) return [];
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), batch.subarray(end + 1, at - 1));
    return batch.subarray(end + 1, at - 1);
  });
}

/**
 * Fills a folder with a model as of a commit, with its buffers and images, and with the text files of the Godot or Unity
 * project that it lies in. Returns that project's folder, if there is one.
 */
export async function fill(clone: string, commit: string, model: string, folder: string): Promise<string | undefined> {
  const [bytes] = writeFiles(clone, commit, [model], folder);
  const resources = await resourcePaths(join(folder, model), new Uint8Array(bytes));
  const all = git(clone, ['ls-tree', '-rz', '--name-only', commit]).toString().split('\0');
  const godot = all.filter((path) => posix.basename(path) === 'project.godot').map((path) => path.slice(0, -13));
  const unity = all.includes(`${model}.meta`) ? /^(.*?\/)??Assets\//.exec(model)?.[0] : undefined;
  const project = godot.find((top) => model.startsWith(top)) ?? unity;
  const isOfProject = (path: string): boolean =>
    project !== undefined &&
    path.startsWith(project) &&
    TEXT_FILE.test(path) &&
    !/(png|jpg|wav|ogg|mp3|cs)\.(meta|import)$/.test(path);
  writeFiles(
    clone,
    commit,
    [...resources.map((path) => posix.relative(folder, path)), ...all.filter(isOfProject)],
    folder,
  );
  return project === undefined ? undefined : join(folder, project);
}
