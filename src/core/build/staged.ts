import { resolve } from 'pathe';
import type { Clip } from '../formats/clip.js';
import type { OpenFile } from '../gate/open.js';
import type { Project } from '../gate/project.js';
import { Character } from '../rig/character.js';

/** A file that is not yet written. */
export interface Staged {
  path: string;
  glb: Uint8Array<ArrayBuffer>;
}

/** The project as it will be once these files are written, so that all which reads by path finds them. */
export function withStaged(project: Project, files: Staged[]): Project {
  const { platform, config } = project;
  const staged = new Map(files.map(({ path, glb }) => [resolve(config.cwd, path), glb]));
  return {
    ...project,
    references: new Map(),
    platform: {
      ...platform,
      stat(path) {
        const realPath = resolve(config.cwd, path);
        const glb = staged.get(realPath);
        return glb ? { realPath, size: glb.length, isFile: true } : platform.stat(path);
      },
      read: (path) => staged.get(resolve(config.cwd, path)) ?? platform.read(path),
    },
  };
}

/** An opened file with other clips on its rig. They go by the names that a file at `path` would give them. */
export function withClips(file: OpenFile, clips: Clip[], path = file.character.path): OpenFile {
  const [character, ...others] = [file.character, ...file.others].map(
    ({ model, facts, name }) => new Character({ ...model, clips }, path, facts, name),
  );
  return { ...file, model: { ...file.model, clips }, character, others };
}

/** For a character on its way through a build: its clips have been cut already, and it borrows no mesh. */
export function asBuilt(project: Project): Project {
  const layers = project.config.layers.map(({ mesh: _, ranges: __, ...layer }) => layer);
  return { ...project, config: { ...project.config, layers } };
}
