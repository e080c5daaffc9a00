import type { PoolOptions } from '../core/commands/option-groups.js';
import type { Config } from '../core/config/config.js';
import { readOptionsFor } from '../core/config/settings.js';
import type { ExportJob } from '../core/export/export.js';
import { type Exported, exportFormatOf } from '../core/export/result.js';
import { writeModel } from './output.js';
import { runAlone } from './pool.js';

/** A command's result. */
export interface MadeModel {
  glb: Uint8Array;
  /** The input whose nodes and meshes it has, and the files which that reads, by their paths from it. */
  path: string;
  resources?: string[];
}

/** The work that turns a GLB into the format that `out` names; undefined if that is glTF. */
export function exportJob(out: string, { glb, path }: MadeModel, config: Config): ExportJob | undefined {
  const format = exportFormatOf(out);
  return format && { glb, format, origin: { path, reading: readOptionsFor(config, path) } };
}

/** Writes a result in the format that `out` names. FBX and BVH are first read back and measured. */
export async function saveModel(
  out: string,
  made: MadeModel,
  config: Config,
  options: PoolOptions = {},
): Promise<{ size: number; exported?: Exported }> {
  const job = exportJob(out, made, config);
  const { bytes, exported } = job ? await runAlone('export', job, options) : { bytes: made.glb, exported: undefined };
  await writeModel(out, bytes, made.path, made.resources);
  return { size: bytes.length, exported };
}
