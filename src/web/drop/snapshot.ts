import { dirname, join } from 'pathe';
import { sha256 } from '../../core/base/hash.js';
import type { Project } from '../../core/gate/project.js';
import type { Snapshot } from '../../reporters/versions.js';

/** A dropped model with the files that it read, which are named from its folder. */
export function snapshotOf({ platform }: Project, path: string, sideFiles: string[] = []): Snapshot {
  const names = [path, ...sideFiles.map((name) => join(dirname(path), name))].filter((name) => platform.stat(name));
  const files = names.map((name) => ({ name, bytes: platform.read(name) }));
  return { id: files.map(({ bytes }) => sha256(bytes)).join(), files };
}
