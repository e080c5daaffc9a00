import { resolve } from 'pathe';
import { SURE } from '../../base/inference.js';
import type { Config } from '../../config/config.js';
import { layerOf } from '../../engines/project-files.js';
import type { FileReport } from '../../gate/report.js';

/** As `fix --mesh`, for a file whose faults were measured on a character that is sure. */
export function onFoundCharacter(config: Config, { path, inferences: { mesh } }: FileReport): Config {
  if (!mesh || (mesh.confidence ?? 0) < SURE) return config;
  const lent = layerOf(resolve(config.cwd, path), { mesh: resolve(config.cwd, String(mesh.value)) });
  return { ...config, layers: [lent, ...config.layers] };
}
