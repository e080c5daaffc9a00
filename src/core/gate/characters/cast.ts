import { dirname, relative } from 'pathe';
import { SURE } from '../../base/inference.js';
import { displayPath } from '../../base/paths.js';
import { count, listed } from '../../base/text.js';
import type { Config, FoundCharacter, Layer, SkinFault } from '../../config/config.js';
import { layersFor, mergeLayers } from '../../config/settings.js';
import type { EngineProject } from '../../engines/engine-project.js';
import { type Listing, layerOf } from '../../engines/project-files.js';
import { modelOfStore } from '../../formats/clip-store.js';
import type { TakeList } from '../../formats/take-list.js';
import type { Notice } from '../report.js';
import { type Match, matchCharacters, matchRenamed, type RigSummary } from './search.js';

// Before any file is judged, each file of clips is given its character, as a layer of settings. So its verdict is the same
// in any shard, and the cache and --changed know what it rests on. All paths here are absolute.

/** What takes reading models. A caller may do it in parallel, and from a cache. */
export interface ModelReader {
  summarise(config: Config, paths: string[]): Promise<Map<string, RigSummary | undefined>>;
  trySkins(config: Config, characters: string[]): Promise<Map<string, SkinFault[]>>;
}

export interface Cast {
  /** They go under the config's. */
  layers: Layer[];
  /** By file of clips, the characters that fit it alike. */
  ties: Map<string, string[]>;
}

/** A large fault warns on the first two guesses. A rig of another build is most often a stranger's. */
const CHANCES = { only: 0.95, tied: 0.6, otherBuild: 0.4 };
/** Files whose clips a character's skin is tried in. */
const MOST_TRIED = 4;
const MOST_NOTICES = 3;

const FIT_WORDS: Record<Match['fit'], string> = {
  bones: 'has the same joints and bone lengths',
  proportions: 'has the same joints and proportions, at another size',
  joints: 'has the same joints, with other bone lengths',
};

function guessed({ fit, paths, by }: Match, isUnused: boolean, shown: (path: string) => string): FoundCharacter {
  const [path, ...rivals] = paths.slice(0, 3);
  const others = paths.length > 3 ? ' and others' : '';
  const why = by && { name: ', and the file is named after it', folder: ', and lies nearest' }[by];
  const alike =
    rivals.length > 0 ? `, and so ${rivals.length > 1 ? 'have' : 'has'} ${listed(rivals.map(shown))}${others}` : why;
  return {
    path,
    chance: fit === 'joints' ? CHANCES.otherBuild : rivals.length > 0 || isUnused ? CHANCES.tied : CHANCES.only,
    evidence: `${shown(path)} ${FIT_WORDS[fit]}${alike ?? ''}${isUnused ? '; nothing in the project uses it' : ''}`,
    source: 'motion',
  };
}

/** Those of the `characters` that have at least a few of the nodes of any of the `clips`. The rest need not be read. */
export function withKin(clips: string[][], characters: [string, TakeList][]): string[] {
  // Names differ between exports in their prefixes and signs, and a BVH or an engine's own file lists none.
  const endsOf = (nodes: string[]): string[] =>
    nodes.map((name) =>
      name
        .toLowerCase()
        .replace(/.*[:|]|[^\p{L}\d]/gu, '')
        .slice(-3),
    );
  const known = new Set(clips.flatMap(endsOf));
  const isBlind = clips.some((nodes) => nodes.length === 0);
  return characters.flatMap(([path, own]) =>
    isBlind || endsOf(own.nodes).filter((end) => known.has(end)).length > 3 ? path : [],
  );
}

/** A few, spread evenly. */
function sampleOf(paths: string[]): string[] {
  const size = Math.min(paths.length, MOST_TRIED);
  return Array.from({ length: size }, (_, at) => paths[Math.floor((at * paths.length) / size)]);
}

/** Finds the character of each of the `models` that has clips and no mesh: the one that plays it, or the one that it fits.
 * A model that the game does not use is the last resort. */
export async function castClips(
  given: Config,
  models: Map<string, Listing | undefined>,
  reader: ModelReader,
  game: Pick<EngineProject, 'playedOn' | 'unused'> = { playedOn: [], unused: [] },
): Promise<Cast> {
  const shown = (path: string): string => displayPath(given.cwd, path);
  const unused = new Set(game.unused);
  const listings = [...models].filter((own): own is [string, TakeList] => typeof own[1] === 'object');
  const unshown = new Set(game.playedOn.flatMap(({ clips, replacesMesh }) => (replacesMesh ? clips : [])));
  const meshed = new Map(listings.filter(([path, { hasMesh }]) => hasMesh && !unshown.has(path)));
  // A VRMA's keys are for a rig of its own kind, which players retarget from.
  const bare = listings.filter(
    ([path, { takes }]) => !meshed.has(path) && takes.length > 0 && !unused.has(path) && !/\.vrma$/i.test(path),
  );
  const declared = new Map(bare.map(([path]) => [path, mergeLayers(layersFor(given, path)).mesh]));
  // An engine's own files, which have no listing, mostly come with their model.
  for (const [path, listing] of models) {
    const { stored: [store] = [], mesh } = listing ? {} : mergeLayers(layersFor(given, path));
    if (store) declared.set(path, modelOfStore(path, store) ?? mesh);
  }

  const found = new Map<string, FoundCharacter>();
  for (const { clips, character, retargets } of game.playedOn)
    if (declared.has(clips) && !declared.get(clips) && meshed.has(character) && !found.has(clips))
      found.set(clips, {
        path: character,
        chance: 1,
        evidence: 'the project plays it on that model',
        source: 'engine',
        retargets,
        replacesMesh: unshown.has(clips) || undefined,
      });
  const nodes = new Map(bare.map(([path, own]) => [path, own.nodes]));
  const matches = new Map<string, Match>();
  for (const isSpare of [false, true]) {
    const open = [...declared.keys()].filter((path) => !declared.get(path) && !found.has(path));
    const skinned = [...meshed].filter(([path, { hasJoints }]) => hasJoints && unused.has(path) === isSpare);
    const kin =
      open.length > 0
        ? withKin(
            open.map((path) => nodes.get(path) ?? []),
            skinned,
          )
        : [];
    const summaries = kin.length > 0 ? await reader.summarise(given, [...open, ...kin]) : [];
    // A scene that holds its own mesh needs no character, and lends none.
    const read = new Map(
      [...summaries].flatMap(([file, own]) => (own && (!own.mesh || meshed.has(file)) ? [[file, own] as const] : [])),
    );
    for (const [path, match] of matchCharacters(read)) {
      matches.set(path, match);
      const own = guessed(match, isSpare, shown);
      // A scene's copy of a skeleton no longer follows its model, and has a skin of its own.
      found.set(path, models.get(path) ? own : { ...own, chance: Math.min(own.chance, CHANCES.tied) });
    }
    // Only an engine's own files hold a skeleton that its importer has renamed.
    for (const [path, match] of matchRenamed(read))
      if (!found.has(path) && !models.get(path)) {
        matches.set(path, match);
        found.set(path, { ...guessed(match, isSpare, shown), chance: CHANCES.tied, retargets: true });
      }
  }

  // A character's skin is tried in the clips that are surely its own.
  const borrowers = new Map<string, string[]>();
  const lenderOf = (path: string): string => declared.get(path) ?? found.get(path)?.path ?? '';
  const chanceOf = (path: string): number => found.get(path)?.chance ?? 1;
  for (const path of [...declared.keys()].filter((own) => meshed.has(lenderOf(own))).sort())
    borrowers.get(lenderOf(path))?.push(path) ?? borrowers.set(lenderOf(path), [path]);
  const from = (file: string, path: string): string => relative(dirname(file), path);
  const layers: Layer[] = [
    ...[...found].map(([path, own]) => layerOf(path, { character: { ...own, path: from(path, own.path) } })),
    ...[...borrowers].flatMap(([character, paths]) => {
      const sure = paths.filter((path) => chanceOf(path) >= SURE);
      const tried = sampleOf(sure.length > 0 ? sure : paths.filter((path) => chanceOf(path) >= CHANCES.tied));
      return tried.length > 0 ? layerOf(character, { borrowers: tried.map((path) => from(character, path)) }) : [];
    }),
  ];
  const cast = { ...given, layers: [...layers, ...given.layers] };
  const faults = await reader.trySkins(
    cast,
    layers.flatMap(({ borrowers: own, only }) => (own && only?.file) ?? []),
  );
  const known = [...faults].flatMap(([character, skinFaults]) =>
    skinFaults.length > 0 ? (borrowers.get(character) ?? []).map((path) => layerOf(path, { skinFaults })) : [],
  );
  return {
    layers: [...known, ...layers],
    ties: new Map([...matches].flatMap(([path, { paths }]) => (paths.length > 1 ? [[path, paths]] : []))),
  };
}

/** Says which of these files fit several characters alike, and how to choose. */
export function tieNotices({ ties }: Cast, paths: string[], cwd: string): Notice[] {
  const shown = (path: string): string => displayPath(cwd, path);
  const groups = new Map<string, { files: string[]; characters: string[] }>();
  for (const path of paths.filter((own) => ties.has(own))) {
    const characters = ties.get(path) ?? [];
    const group = groups.get(characters[0]) ?? { files: [], characters: characters.map(shown) };
    group.files.push(shown(path));
    groups.set(characters[0], group);
  }
  const largest = [...groups.values()].sort((a, b) => b.files.length - a.files.length);
  const rest = largest.slice(MOST_NOTICES).flatMap(({ files }) => files);
  return [
    ...largest.slice(0, MOST_NOTICES).map(({ files, characters }) => {
      const line = `{ "files": ${JSON.stringify(files[0])}, "mesh": ${JSON.stringify(characters[0])} }`;
      return `Several characters fit ${listed(files, 2)} alike: ${listed(characters, 3)}. The first is a guess, and nothing that rests on it blocks. To choose, give --mesh, or add ${line} to the config’s "overrides".`;
    }),
    ...(rest.length > 0
      ? [`So it is with ${count(rest.length, 'more file')}, such as ${rest[0]}. The report names their characters.`]
      : []),
  ].map((message) => ({ code: 'CHARACTER_UNSURE', message }));
}
