import type { PoolOptions } from '../core/commands/option-groups.js';
import type { Config } from '../core/config/config.js';
import { runAlone } from './pool.js';

/** Whether the GLB's JSON, which follows its 20 bytes of headers, may hold the extras. */
function mentionsFootsteps(glb: Uint8Array): boolean {
  const bytes = Buffer.from(glb.buffer, glb.byteOffset, glb.byteLength);
  return bytes.subarray(20, 20 + bytes.readUInt32LE(12)).includes('"footsteps"');
}

/** A command's GLB with the extras that were asked for. Those that it has from its inputs are measured anew. */
export async function finishExtras(
  glb: Uint8Array,
  path: string,
  config: Config,
  options: PoolOptions & { extras?: boolean },
): Promise<Uint8Array> {
  if (!options.extras && !mentionsFootsteps(glb)) return glb;
  return runAlone('extras', { glb, path, config, all: options.extras }, options);
}
