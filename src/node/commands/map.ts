import { vetOptions } from '../../core/base/options.js';
import { MAP_OPTIONS, type MapOptions } from '../../core/commands/map/options.js';
import type { RigMapFile } from '../../core/rig/rig-map.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { oneFile } from '../discover.js';
import { vetTextOutput, writeJson } from '../output.js';
import { runAlone } from '../pool.js';

export interface DraftedMap {
  map: RigMapFile;
  /** What it was drafted from. */
  evidence: string;
  /** The critical roles that are still to be filled in. */
  missing: string[];
}

/** Drafts a rig map from a skeleton's names and shape. */
export async function map(input: string, given: MapOptions = {}): Promise<DraftedMap> {
  const options = vetOptions('map', MAP_OPTIONS, given);
  const config = await configFor(options, [input]);
  const path = oneFile(input, config);
  if (options.out) await vetTextOutput(options.out, await filesRead(config, [path]));
  const drafted = await runAlone('map', { path, config }, options);
  if (options.out) await writeJson(options.out, drafted.map);
  return drafted;
}
