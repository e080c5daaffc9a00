import { expect } from 'vitest';
import { memoryPlatform } from '../../src/core/base/memory-platform.js';
import { checkFile } from '../../src/core/commands/check/check.js';
import { loadConfig } from '../../src/core/config/config.js';
import { readEngineProject } from '../../src/core/engines/read-project.js';
import { judgeFile } from '../../src/core/gate/judge-file.js';
import { judgeStateSet } from '../../src/core/gate/judge-states.js';
import { openFile } from '../../src/core/gate/open.js';
import { openProject } from '../../src/core/gate/project.js';
import { keyedHero } from './sets.js';

export const HERO = await keyedHero('Idle', 'Walk', 'WalkForward', 'Wave');

/** A platform of these texts and bytes by name. */
export const platformOf = (files) =>
  memoryPlatform(Object.entries(files).map(([name, content]) => ({ name, bytes: Buffer.from(content) })));

export const readProject = (files) => readEngineProject(platformOf(files), '.');

/** Reads a project in this thread. Its sets, and any file that is asked for, are judged under its import settings. */
export async function judgeProject(files) {
  const platform = platformOf(files);
  const { layers, sets, unread } = await readEngineProject(platform, '.');
  const config = await loadConfig(platform, {});
  const project = await openProject(platform, { ...config, layers: [...layers, ...config.layers] });
  return {
    unread,
    sets: await Promise.all(sets.map(async (set) => (await judgeStateSet(project, set)).report)),
    open: (path) => openFile(project, path),
    check: async (path) => (await checkFile(project, { path, pictures: {} })).report,
    file: async (path) => judgeFile(project, await openFile(project, path)),
  };
}

export const edgesOf = ({ transitions }) => transitions.map(({ from, to }) => `${from} > ${to}`).sort();

/** A field of each state by the state's name. */
export const byState = ({ states }, field) => Object.fromEntries(states.map((state) => [state.name, state[field]]));

/** The coded error that names the first line of a file to hold `part`. */
export function errorAt(file, text, part) {
  const line = text.split('\n').findIndex((own) => own.includes(part)) + 1;
  return { code: 'PROJECT_INVALID', message: expect.stringContaining(`${file}, line ${line}: `) };
}
