import { dirname, relative } from 'pathe';
import { readOptionsFor } from '../config/settings.js';
import { parseAsset, readBytes } from '../formats/read.js';
import { extractModel } from '../motion/extract.js';
import type { Neighbour } from '../rules/api/change-rule.js';
import type { Project } from './project.js';

/** Of the nearest files, so many are searched for the joints' names, and so many of those are opened. */
const [MOST_SEARCHED, MOST_OPENED] = [200, 12];
/** A file is opened if it holds most of this many of the names. */
const NAMES_SOUGHT = 5;

/** Those of `paths` that lie nearest to a file and have joints of these names. One that cannot be read is passed over. */
export async function neighboursOf(
  { platform, config }: Project,
  path: string,
  paths: string[],
  joints: string[],
): Promise<Neighbour[]> {
  const sought = joints.filter((_, at) => at % Math.ceil(joints.length / NAMES_SOUGHT) === 0);
  const nearest = paths
    .map((other) => ({ other, steps: relative(dirname(path), other).split('/').length }))
    .sort((a, b) => a.steps - b.steps);
  const found: Neighbour[] = [];
  for (const { other } of sought.length > 0 ? nearest.slice(0, MOST_SEARCHED) : []) {
    try {
      const bytes = readBytes(platform, other);
      const text = new TextDecoder().decode(bytes);
      if (sought.filter((name) => text.includes(name)).length <= sought.length / 2) continue;
      const asset = await parseAsset(platform, bytes, other, readOptionsFor(config, other));
      found.push({ path: other, model: extractModel(asset), isGltf: asset.format.startsWith('gl') });
    } catch {
      continue;
    }
    if (found.length === MOST_OPENED) break;
  }
  return found;
}
