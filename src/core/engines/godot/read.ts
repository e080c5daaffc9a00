import { basename, parse } from 'pathe';
import { isModelName } from '../../formats/read.js';
import type { StateSet } from '../../states/state-set.js';
import type { EngineReading } from '../engine-project.js';
import { setsOf } from '../flatten.js';
import type { ProjectFiles } from '../project-files.js';
import { importModel, layersOf } from './imports.js';
import { Player, propertyOf } from './player.js';
import { type ResourceFile, Resources, type Target, TEXT_RESOURCE, typeOf } from './resources.js';
import type { Section } from './text-format.js';
import { TreeReader } from './tree.js';
import { usageOf } from './usage.js';

/** Scenes that Godot imports and motionqc does not read. */
const OTHER_MODELS = /\.(blend|dae)$/i;
const HOLDS_TREE = /AnimationTree|AnimationNode|^(tree_root|anim_player) ?=/m;

/** Most of a project's scenes hold no tree, and are parsed only if their start or their end is lost. */
const looksWhole = (text: string): boolean =>
  /^\s*\[gd_resource[^\n]*\]/.test(text) || (/^\s*\[gd_scene[^\n]*\]/.test(text) && text.includes('\n[node '));

/** A graph with what it is played by. A resource that no scene uses has no player. */
interface Tree {
  root: Section;
  name: string;
  /** The section that ties it to its player. */
  place: Section;
  player: Player;
  node: Target[];
}

/** The AnimationTrees that a scene makes, or gives another graph or player. */
function treesIn(resources: Resources, file: string, scene: ResourceFile): Tree[] {
  const own = [...scene.nodes].filter(
    ([, { properties }]) => properties.has('tree_root') || properties.has('anim_player'),
  );
  return own.flatMap(([path, place]) => {
    const node = resources.nodeAt(file, path);
    const stated = propertyOf(node, 'tree_root');
    const target = stated && resources.follow(stated.holder, stated.value);
    if (target && 'reason' in target) resources.files.skip(place, `the tree’s graph is not read: ${target.reason}`);
    if (!target || !('section' in target)) return [];
    const name = own.length > 1 && path !== '.' ? `${parse(file).name}/${path}` : parse(file).name;
    return { root: target.section, name, place, node, player: new Player(resources, { file, path, node }) };
  });
}

function readTree(resources: Resources, { root, name, place, player, node }: Tree, visited: Set<Section>): StateSet[] {
  const reader = new TreeReader(resources, player, (key) => propertyOf(node, key)?.value);
  const graph = reader.read(root, basename(name));
  for (const section of reader.visited) visited.add(section);
  const sets = setsOf(resources.files, [graph], place, {
    name,
    source: place.file,
    engine: 'godot',
    files: player.models.map(({ file }) => file),
    resets: propertyOf(node, 'deterministic')?.value !== false,
  });
  return sets.map((set) => ({ ...set, retargets: set.files.some((file) => resources.models.get(file)?.isRetargeted) }));
}

export async function readGodot(files: ProjectFiles): Promise<EngineReading> {
  const texts = files.matching(TEXT_RESOURCE);
  const models = files.paths.filter((path) => isModelName(path) || OTHER_MODELS.test(path));
  const isImported = (model: string): boolean => files.find(`${model}.import`) !== undefined;
  const projects = files.matching(/^project\.godot$/);
  if (projects.length + texts.length === 0 && !models.some(isImported)) return undefined;

  const resources = new Resources(files);
  const roots = new Set([...projects, ...texts].map((file) => resources.rootOf(file)));
  for (const file of models) {
    const isGodots = isImported(file) || (roots.has(resources.rootOf(file)) && !files.find(`${file}.meta`));
    if (!isGodots) continue;
    const model = await importModel(files, file);
    resources.models.set(file, model);
    resources.register(file, model.uid);
  }
  const relevant = texts.filter((file) => {
    const text = files.peek(file);
    resources.register(file, /^[^\n]* uid="([^"\n]+)"/.exec(text)?.[1]);
    return HOLDS_TREE.test(text) || !looksWhole(text);
  });

  const trees: Tree[] = [];
  const graphs: Tree[] = [];
  for (const file of relevant) {
    const opened = resources.open(file);
    if (typeof opened === 'string') {
      if (!files.unread.some((own) => own.file === file)) files.skip({ file }, opened);
    } else if (!opened.main) trees.push(...treesIn(resources, file, opened));
    else if (/^AnimationNode(StateMachine|Blend(Tree|Space.D))$/.test(typeOf(opened.main)))
      graphs.push({
        root: opened.main,
        name: parse(file).name,
        place: opened.main,
        player: new Player(resources),
        node: [],
      });
  }

  const visited = new Set<Section>();
  const sets = new Map<string, StateSet>();
  for (const tree of [...trees, ...graphs]) {
    if (graphs.includes(tree) && visited.has(tree.root)) continue;
    for (const set of readTree(resources, tree, visited)) {
      // Scenes that play one graph with the same clips make one set.
      const key = JSON.stringify([tree.root.file, tree.root.line, { ...set, name: '', source: '' }]);
      if (!sets.has(key)) sets.set(key, set);
    }
  }
  return { layers: [...resources.models.values()].flatMap(layersOf), sets: [...sets.values()], ...usageOf(resources) };
}
