import { dirname, join, resolve } from 'pathe';
import { MotionQcError } from '../base/errors.js';
import { parseWith, readJsonFile, suggest } from '../base/json.js';
import type { Platform } from '../base/platform.js';
import type { ReadOptions } from '../formats/asset.js';
import type { ClipStore } from '../formats/clip-store.js';
import type { ClipFacts } from '../measure/sampled-clip.js';
import type { CharacterFacts } from '../rig/character.js';
import { isRigMapPath, loadRigMap } from '../rig/rig-map.js';
import { type Declaration, usesOf } from '../states/declaration.js';
import type { ClipUse } from '../states/state-set.js';
import { RULE_SETS } from './built-in.generated.js';
import type { ConfigOptions } from './config-options.js';
import { type ConfigFile, configSchema, FILE_SETTINGS, type Level, level, type Override } from './config-schema.js';
import { configPlaces } from './places.js';
import { loadRules } from './plugins.js';
import { BUILT_IN_RULES, type Rule } from './rules.js';

export interface RuleSetting {
  severity?: Level;
  [option: string]: unknown;
}

/** The model that a file's clips were found to be played on. */
export interface FoundCharacter {
  /** From the folder of the file. */
  path: string;
  chance: number;
  evidence: string;
  source: 'engine' | 'motion';
  /** The engine moves the clips onto it. */
  retargets?: boolean;
  /** It stands in for the file's own mesh, which the game never shows. */
  replacesMesh?: boolean;
}

/** Which findings in a clip are a fault of the skin that it borrows. Without a joint, those at any. */
export interface SkinFault {
  rule: string;
  code?: string;
  mesh?: string;
  joint?: string;
  /** It is an error in the binding, by which the whole body may be measured wrongly. */
  misleads?: boolean;
}

/** Settings for the files and clips that match, with absolute paths. */
export interface Layer
  extends Omit<Override, 'rules' | 'builtInRules'>,
    Pick<
      ClipFacts,
      | 'playsOnce'
      | 'isWrapped'
      | 'isSeamBlended'
      | 'facesAhead'
      | 'isMirrored'
      | 'isGrounded'
      | 'extracts'
      | 'masks'
      | 'unplayed'
      | 'doubt'
      | 'floorDoubt'
      | 'onlyTurns'
    >,
    Pick<CharacterFacts, 'engineRoles'>,
    Pick<ReadOptions, 'importedFrames'> {
  /** The folder that `files` is relative to. */
  folder: string;
  rules: Record<string, RuleSetting>;
  /** The limits of the tier that `budget` names. */
  tierLimits?: Config['budgets'][string];
  /** The engine makes normals of its own, in place of all of the file's or of its morph targets'. */
  dropsNormals?: 'all' | 'morphs';
  /** The file is an engine's own, and holds clips for these models. */
  stored?: ClipStore[];
  character?: FoundCharacter;
  /** For a file that borrows a mesh: what is reported on the character instead. */
  skinFaults?: SkinFault[];
  /** For a character: a few of the files that borrow its mesh, from its folder. Its skin is tried in their clips. */
  borrowers?: string[];
  /** What `files` and `clips` stand for, if that is one file, by its absolute path, and one clip in that letter case. */
  only?: { file: string; clip?: string };
  /** It comes from a state set or an engine's project, and is no override that the team wrote. */
  isDerived?: boolean;
}

/** A whole configuration, validated, as plain data that can be hashed and sent to workers. */
export interface Config {
  /** The working folder. */
  cwd: string;
  ruleSet: string;
  /** Later ones win. */
  layers: Layer[];
  /** The files that it was read from, and the places where a config was looked for in vain. */
  sources: string[];
  plugins: string[];
  ignore: { folder: string; globs: string[] }[];
  /** What `check --against` is to allow. */
  accepted: string[];
  budgets: NonNullable<ConfigFile['budgets']>;
  /** Each with the config file that declares it. */
  stateSets: { name: string; source: string; declaration: Declaration }[];
  /** The folder of an engine's project. */
  project?: string;
  root?: string;
}

interface Source {
  path: string;
  file: ConfigFile;
}

function invalid(message: string, hint: string): MotionQcError {
  return new MotionQcError('CONFIG_INVALID', message, hint);
}

/** A built-in set's name as it is, or any other's absolute path. */
function locateRuleSet(name: string, folder: string): string {
  if (Object.hasOwn(RULE_SETS, name)) return name;
  if (/[./\\]/.test(name)) return resolve(folder, name);
  throw invalid(`There is no rule set "${name}".`, suggest(name, Object.keys(RULE_SETS)));
}

/** A file and all that it extends, most basic first. */
function readChain(platform: Platform, path: string, seen: string[] = [], replaceBase?: string): Source[] {
  if (seen.includes(path)) throw invalid(`${path} extends itself.`, 'Break the cycle of "extends".');
  const file = parseWith(configSchema, RULE_SETS[path] ?? readJsonFile(platform, path), path);
  const base = replaceBase ?? locateRuleSet(file.extends ?? 'recommended', dirname(path));
  return [...(path === 'recommended' ? [] : readChain(platform, base, [...seen, path])), { path, file }];
}

/** Whether a config, or one that it extends, names code to run or widens what models may read. Nothing is loaded. */
export function reachesOut(platform: Platform, path: string): boolean {
  return readChain(platform, path).some(({ file }) => file.plugins?.length || file.root);
}

/** Resolves the settings of a run. `given` are rules in hand, which join those of the config's plugins. */
export async function loadConfig(
  platform: Platform,
  options: ConfigOptions = {},
  given: readonly unknown[] = [],
): Promise<Config> {
  const working = platform.cwd();
  const places = options.config ? [resolve(working, options.config)] : configPlaces(platform, working);
  const own = options.config ? places[0] : places.find((path) => platform.stat(path));
  const chosen = options.rules ? locateRuleSet(options.rules, working) : undefined;
  const sources =
    own && own !== chosen ? readChain(platform, own, [], chosen) : readChain(platform, chosen ?? 'recommended');
  const ruleSet = options.rules ?? (own && sources.at(-1)?.file.extends) ?? 'recommended';
  const read = [...places, ...sources.map(({ path }) => path).filter((path) => !Object.hasOwn(RULE_SETS, path))];
  const { skeleton, mesh, loops, unit, encoding, fbxReader, root } = options;
  sources.push({
    path: join(working, '(options)'),
    file: parseWith(configSchema, { skeleton, mesh, loops, unit, encoding, fbxReader, root }, 'The options'),
  });

  const config: Config = {
    cwd: working,
    ruleSet,
    sources: [...new Set(read)],
    layers: [],
    plugins: [],
    ignore: [],
    accepted: [],
    budgets: {},
    stateSets: [],
  };
  for (const { path, file } of sources) {
    const folder = dirname(path);
    config.plugins.push(...(file.plugins ?? []).map((plugin) => resolve(folder, plugin)));
    if (file.ignore) config.ignore.push({ folder, globs: [file.ignore].flat() });
    config.accepted.push(...(file.accepted ?? []));
    config.budgets = { ...config.budgets, ...file.budgets };
    for (const [name, declaration] of Object.entries(file.stateSets ?? {}))
      config.stateSets = [...config.stateSets.filter((own) => own.name !== name), { name, source: path, declaration }];
    if (file.root) config.root = resolve(folder, file.root);
    if (file.project) config.project = resolve(folder, file.project);
  }
  if (config.root && !platform.stat(config.root))
    throw invalid(`The root folder ${config.root} does not exist.`, 'Check "root" or --root.');

  const rules = await loadRules(platform, config.plugins, given);
  config.layers.push(...playedOnce(config.stateSets));
  for (const { path, file } of sources) {
    const {
      $schema,
      version,
      extends: _,
      plugins,
      ignore,
      accepted,
      loops: looping,
      root: __,
      project,
      browser,
      budgets,
      stateSets,
      overrides = [],
      ...settings
    } = file;
    const declaredLoops: Override[] = looping?.length ? [{ clips: looping, kind: 'loop' }] : [];
    for (const override of [settings, ...declaredLoops, ...overrides])
      config.layers.push(toLayer(override, path, rules, config));
  }
  for (const { rigMap } of config.layers) if (rigMap) loadRigMap(platform, rigMap);
  return config;
}

/** A clip that the state sets never wrap whole is no loop, whatever it is called. */
function playedOnce(sets: Config['stateSets']): Layer[] {
  const usesIn = ({ declaration }: Config['stateSets'][number]): ClipUse[] =>
    Object.values(declaration.states).flatMap(usesOf);
  const wrapped = new Set(
    sets.flatMap(usesIn).flatMap(({ clip, loop, range }) => (loop === false || range ? [] : clip)),
  );
  return sets.flatMap((set) => {
    const clips = usesIn(set).flatMap(({ clip }) => (wrapped.has(clip) || clip.startsWith('!') ? [] : clip));
    return clips.length > 0
      ? {
          folder: dirname(set.source),
          files: set.declaration.files,
          clips,
          playsOnce: true,
          isDerived: true,
          rules: {},
        }
      : [];
  });
}

function toLayer({ builtInRules, ...override }: Override, source: string, rules: Rule[], config: Config): Layer {
  const folder = dirname(source);
  const given = Object.entries(override).filter(([, value]) => value !== undefined);
  const layer: Layer = { ...Object.fromEntries(given), folder, rules: {} };
  const misplaced = override.clips && given.find(([key]) => FILE_SETTINGS.includes(key));
  if (misplaced)
    throw invalid(
      `${source}: "${misplaced[0]}" is set for some clips, but it applies to whole files.`,
      'Move it to an override without "clips".',
    );

  for (const { id } of builtInRules ? BUILT_IN_RULES : []) layer.rules[id] = { severity: builtInRules };
  for (const [id, value] of Object.entries(override.rules ?? {})) {
    const rule = rules.find((candidate) => candidate.id === id);
    if (!rule)
      throw invalid(
        `${source}: unknown rule "${id}".`,
        suggest(
          id,
          rules.map((known) => known.id),
        ),
      );
    const { severity, ...options }: Record<string, unknown> =
      typeof value === 'object' && !Array.isArray(value) ? { ...value } : { severity: value };
    const place = `${source}, rule ${id}`;
    parseWith(rule.options, options, place);
    layer.rules[id] =
      severity === undefined
        ? { ...layer.rules[id], ...options }
        : { ...options, severity: parseWith(level, severity, place) };
  }
  if (layer.skeleton) layer.skeleton = resolve(folder, layer.skeleton);
  if (layer.mesh) layer.mesh = resolve(folder, layer.mesh);
  if (layer.rigMap && isRigMapPath(layer.rigMap)) layer.rigMap = resolve(folder, layer.rigMap);

  if (layer.requiredClips)
    layer.rules['clip-contract'] = { clips: layer.requiredClips, ...layer.rules['clip-contract'] };
  if (layer.budget) {
    if (!Object.hasOwn(config.budgets, layer.budget))
      throw invalid(
        `${source}: there is no budget tier "${layer.budget}".`,
        suggest(layer.budget, Object.keys(config.budgets)),
      );
    layer.tierLimits = config.budgets[layer.budget];
  }
  return layer;
}
