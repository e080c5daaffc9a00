import { isRunError, toErrorRecord } from '../../core/base/errors.js';
import { vetOptions } from '../../core/base/options.js';
import { findDuplicates, findFamilies } from '../../core/commands/inspect/duplicates.js';
import type { Inspection } from '../../core/commands/inspect/inspect.js';
import type { Manifest } from '../../core/commands/inspect/manifest.js';
import { INSPECT_OPTIONS, type InspectOptions } from '../../core/commands/inspect/options.js';
import { declaredSets } from '../../core/gate/set-files.js';
import { setsAmong } from '../../core/states/sets-among.js';
import { configFor } from '../config-for.js';
import { discover } from '../discover.js';
import { nodePlatform } from '../platform.js';
import { Pool } from '../pool.js';

/** Lists the skeletons, clips and meshes of files, folders and globs, and what repeats across them. */
export async function inspect(inputs: string | readonly string[], given: InspectOptions = {}): Promise<Manifest> {
  const options = vetOptions('inspect', INSPECT_OPTIONS, given);
  const config = await configFor(options, [inputs].flat());
  const paths = discover([inputs].flat(), config);
  const pool = new Pool(options);
  let done = 0;
  const one = async (path: string): Promise<Inspection> => {
    try {
      return await pool.run('inspect', { path, config });
    } catch (error) {
      if (isRunError(error)) throw error;
      return {
        prints: [],
        hierarchies: [],
        file: {
          path,
          error: toErrorRecord(error),
          resources: [],
          skeletons: [],
          clips: [],
          meshes: [],
          materials: [],
          textures: [],
        },
      };
    } finally {
      options.onProgress?.({ done: ++done, total: paths.length, path });
    }
  };
  const declared = setsAmong(declaredSets(nodePlatform, config), paths, config.cwd);
  const [inspections, sets] = await Promise.all([
    Promise.all(paths.map(one)),
    Promise.all(declared.map((set) => pool.run('inspectSet', { set, config }, [], set.files.length + 1))),
  ]).finally(() => pool.close());
  return {
    schemaVersion: 1,
    files: inspections.map(({ file }) => file),
    families: findFamilies(inspections),
    duplicates: findDuplicates(inspections),
    ...(sets.length > 0 && { sets }),
  };
}
