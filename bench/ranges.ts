import { relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';
import { quantile } from '../src/core/base/series.js';
import { openClip, openFile } from '../src/core/gate/open.js';
import { firstBrokenKey } from '../src/core/measure/keys.js';
import type { SampledClip } from '../src/core/measure/sampled-clip.js';
import { activityOf } from '../src/core/profile/activity.js';
import { kindOf } from '../src/core/profile/kind.js';
import { subjectOf } from '../src/core/profile/subject.js';
import { MOVEMENTS, type MovementName } from '../src/core/rules/joint-limit/limits.js';
import { excessesOf } from '../src/core/rules/joint-limit/range.js';
import { strayingsOf } from '../src/core/rules/joint-limit/stray.js';
import { printTable, recommendedProject } from './corpus.js';

// npm run bench:ranges -- FOLDER...: how near the clips in these folders come to each limit of joint-limit.
// Each subfolder is one source, and counts once, with its furthest clip.

/** Angles under this share of their limit are not measured. */
const FLOOR = 0.6;

const lowered = Object.fromEntries(Object.entries(MOVEMENTS).map(([name, { limit }]) => [name, FLOOR * limit]));

/** A clip's held angles, in degrees, each with the name and the value of its limit. */
function anglesIn(clip: SampledClip): { name: string; limit: number; degrees: number }[] {
  const isPosing = kindOf(clip).value !== 'additive' && activityOf(clip).value !== 'leftover';
  if (!isPosing || ['prop', 'head'].includes(subjectOf(clip.character).value)) return [];
  return [
    ...excessesOf(clip, lowered as Record<MovementName, number>).map(({ gauge, held }) => ({
      name: gauge.name,
      limit: gauge.movement.limit,
      degrees: held,
    })),
    ...strayingsOf(clip, FLOOR).map(({ kind, from, kept, limit }) => ({
      name: `${kind}, ${from}`,
      limit: limit / FLOOR,
      degrees: kept,
    })),
  ];
}

const project = await recommendedProject();
const furthest = new Map<string, { limit: number; sources: Map<string, number> }>();
const sources = new Set<string>();
for (const folder of parseArgs({ allowPositionals: true }).positionals) {
  for (const path of globSync('**/*.{glb,gltf,fbx,bvh,vrm}', {
    cwd: folder,
    absolute: true,
    caseSensitiveMatch: false,
  })) {
    const [source] = relative(resolve(folder), path).split(/[/\\]/);
    const file = await openFile(project, path).catch((error) => console.error(`${path}: ${error.message}`));
    if (!file) continue;
    sources.add(source);
    const clips = file.character.model.clips.filter((keys) => !firstBrokenKey(keys));
    for (const { name, limit, degrees } of clips.flatMap((keys) => anglesIn(openClip(file, keys).clip))) {
      const row = furthest.get(name) ?? { limit, sources: new Map() };
      furthest.set(name, row);
      if (degrees > FLOOR * limit) row.sources.set(source, Math.max(degrees, row.sources.get(source) ?? 0));
    }
  }
}

console.log(`${sources.size} sources. A limit that none comes within ${100 * FLOOR}% of is left out.\n`);
printTable(
  ['Limit', 'Degrees', 'Sources near it', 'Furthest within it', 'Sources past it'],
  [...furthest]
    .filter(([, row]) => row.sources.size > 0)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, { limit, sources: own }]) => {
      const within = [...own.values()].filter((degrees) => degrees <= limit);
      const past = [...own].flatMap(([source, degrees]) => (degrees > limit ? `${source} ${Math.round(degrees)}` : []));
      return [
        name,
        Math.round(limit),
        within.length,
        within.length > 0 ? Math.round(quantile(within, 1)) : '-',
        past.join(', '),
      ];
    }),
);
