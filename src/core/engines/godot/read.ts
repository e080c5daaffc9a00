import { basename, parse } from 'pathe';
import { loadZstd } from '../../base/zstd.js';
import { isModelName } from '../../formats/read.js';
import type { StateSet } from '../../states/state-set.js';
import type { EngineReading, PlayedOn } from '../engine-project.js';
import { setsOf } from '../flatten.js';
import type { Pose } from '../pose.js';
import type { ProjectFiles } from '../project-files.js';
import { loopModeOf } from './animation.js';
import { importModel, layersOf } from './imports.js';
import { type Game, Player } from './player.js';
import { BINARY_RESOURCE, type ResourceFile, TEXT_RESOURCE } from './resource-file.js';
import { classOf, propertyOf, Resources, type Target } from './resources.js';
import { askedIn, type Script, scriptedGraph } from './scripted.js';
import { PLAYS } from './scripts.js';
import { type Holding, shownLayers } from './shown.js';
import { Stores } from './stores.js';
import { survey } from './survey.js';
import { type Mixer, TreeReader } from './tree.js';
import { usageOf } from './usage.js';
import { type Section, textIn, typeOf } from './values.js';

/** Scenes that Godot imports and motionqc does not read. */
const OTHER_MODELS = /\.(blend|dae)$/i;
const ALL_KEPT = { travel: true, climb: true, turn: true };

function mixerOf({ scriptsSay }: Game, node: Target[], player?: Player): Mixer {
  const setting: Mixer['setting'] = (key) => propertyOf(node, key)?.value;
  const track = textIn(setting('root_motion_track'));
  const bone = track?.split(':')[1];
  const isKnown = player && !['root_motion_track', 'RootMotionTrack'].some(scriptsSay);
  // A bone's motion is extracted, and whatever the bones below it add is not.
  const rootMotion: Mixer['rootMotion'] = (isLoop) => {
    if (!isKnown) return {};
    if (!track) return { keeps: ALL_KEPT };
    return bone && isLoop ? { keeps: { travel: true }, rootJoint: player.boneNames(bone)[0] } : {};
  };
  return { player, setting, rootMotion };
}

class GodotReader {
  readonly sets = new Map<string, StateSet>();
  readonly playedOn: PlayedOn[] = [];
  readonly holdings: Holding[] = [];
  readonly #game: Game;
  readonly #playing: Map<string, Script>;
  readonly #visited = new Set<Section>();
  #hasScenes = false;

  constructor(game: Game, playing: Map<string, Script>) {
    this.#game = game;
    this.#playing = playing;
  }

  /** The trees that a scene makes, or gives another graph or player; and the players that no tree drives. */
  readScene(file: string, scene: ResourceFile): void {
    const { resources } = this.#game;
    this.#hasScenes = true;
    const players = new Map<string, Player>();
    const playerAt = (path: string): Player => {
      players.set(path, players.get(path) ?? new Player(this.#game, file, path));
      return players.get(path) as Player;
    };
    const having = (pattern: RegExp): [string, Section][] =>
      [...scene.nodes].filter(([, { properties }]) => [...properties.keys()].some((key) => pattern.test(key)));
    const trees = having(/^(tree_root|anim_player)$/);
    const nameOf = (path: string, isOnly: boolean): string =>
      parse(file).name + (isOnly || path === '.' ? '' : `/${path}`);

    for (const [path, place] of trees) {
      const node = resources.nodeAt(file, path);
      const stated = propertyOf(node, 'tree_root');
      const target = stated && resources.follow(stated.holder, stated.value);
      if (target && 'reason' in target) resources.files.skip(place, `the tree’s graph is not read: ${target.reason}`);
      if (!target || !('section' in target)) continue;
      const way = textIn(propertyOf(node, 'anim_player')?.value);
      const mixer = mixerOf(this.#game, node, playerAt(way ? resources.walk(file, path, way) : path));
      this.readGraph(target.section, nameOf(path, trees.length === 1), place, mixer);
    }

    const driven = new Set(players.keys());
    const asked = askedIn(resources, file, scene, this.#playing);
    const holders = having(/^(libraries|anims\/|autoplay$)/).map(([path]) => path);
    const free = [...new Set([...holders, ...asked.keys()])].filter(
      (path) => !driven.has(path) && /^(AnimationPlayer)?$/.test(classOf(resources.nodeAt(file, path))),
    );
    for (const path of free) {
      const player = playerAt(path);
      const [name, place] = [nameOf(path, trees.length + free.length === 1), scene.nodes.get(path) ?? scene.header];
      const mixer = mixerOf(this.#game, player.node, player);
      const graph = scriptedGraph({ name, place: { file, line: place.line } }, player, mixer, asked.get(path));
      this.#add([graph], undefined, name, place, mixer, false);
    }
    for (const [path, player] of players) {
      player.addToStores();
      const isOpen = (asked.get(path)?.maybe.size ?? 0) > 0;
      // In a project with no script that plays anything, a player without a tree is yet to be driven.
      if (driven.has(path) || this.#playing.size > 0)
        this.holdings.push(...player.holdings().map((own) => ({ ...own, isAccounted: !isOpen })));
    }
  }

  /** A graph that was already read as part of a scene is passed over, unless `mixer` plays it. */
  readGraph(root: Section, name: string, place: Section, mixer?: Mixer): void {
    if (!mixer && this.#visited.has(root)) return;
    const own = mixer ?? mixerOf(this.#game, []);
    const reader = new TreeReader(this.#game.resources, own);
    const graphs = reader.read(root, basename(name));
    for (const section of reader.visited) this.#visited.add(section);
    const resets = own.setting('deterministic') !== false;
    if (mixer || !this.#hasScenes) this.#add(graphs, root, name, place, own, resets);
    else this.#game.resources.files.skip(place, 'no scene gives this graph to a tree, so its clips are not known');
  }

  #add(graphs: Pose[], root: Section | undefined, name: string, place: Section, mixer: Mixer, resets: boolean): void {
    const { files, models } = this.#game.resources;
    const { id, model } = mixer.player?.subject ?? {};
    const character = model && isModelName(model.file) ? [model.file] : [];
    const facts = { name, source: place.file, engine: 'godot', files: character, store: id, resets } as const;
    for (const set of setsOf(files, graphs, place, facts)) {
      const retargets = set.files.some((file) => models.get(file)?.retarget);
      // Scenes that play one graph with the same clips make one set.
      const key = JSON.stringify([root?.file, root?.line, { ...set, name: '', source: '' }]);
      if (!this.sets.has(key)) this.sets.set(key, { ...set, retargets });
      for (const clips of set.files.filter((file) => models.has(file) && file !== character[0]))
        this.playedOn.push(...character.map((own) => ({ clips, character: own })));
    }
  }
}

/** The clips of the models that motionqc reads, by the files that the importer saves them to. */
function savedClips(resources: Resources): Game['saved'] {
  const saved: Game['saved'] = new Map();
  for (const model of resources.models.values())
    for (const clip of model.clips.values())
      for (const file of (clip.savedAs ?? []).map((path) => resources.locate(model.file, path))) {
        saved.set(file, [model, clip]);
        // Godot 3 has no loop among its import settings, and keeps the one that is set in the saved file.
        const opened = resources.versionOf(file) < 400 && resources.files.find(file) && resources.open(file);
        if (typeof opened === 'object' && opened.main) clip.loopMode = loopModeOf(opened.main) || clip.loopMode;
      }
  return saved;
}

export async function readGodot(files: ProjectFiles): Promise<EngineReading> {
  const texts = files.matching(TEXT_RESOURCE);
  const models = files.paths.filter((path) => isModelName(path) || OTHER_MODELS.test(path));
  const isImported = (model: string): boolean => files.find(`${model}.import`) !== undefined;
  const projects = files.matching(/^project\.godot$/);
  if (projects.length + texts.length === 0 && !models.some(isImported)) return undefined;

  const resources = new Resources(files, files.matching(BINARY_RESOURCE).length > 0 ? await loadZstd() : undefined);
  const roots = new Set([...projects, ...texts].map((file) => resources.rootOf(file)));
  for (const file of models) {
    const isGodots = isImported(file) || (roots.has(resources.rootOf(file)) && !files.find(`${file}.meta`));
    if (!isGodots) continue;
    const model = await importModel(files, file, resources.versionOf(file) < 400);
    resources.models.set(file, model);
    resources.register(file, model.uid);
  }
  const scripts = new Map(files.matching(/\.(gd|cs)$/i).map((file) => [file, files.peek(file)]));
  const playing = new Map([...scripts].flatMap(([file, source]) => (PLAYS.test(source) ? [[file, { source }]] : [])));
  // An add-on's tools say much that the game does not.
  const said = [...scripts].flatMap(([file, text]) => (/\/addons\//.test(file) && /^@?tool\b/m.test(text) ? [] : text));
  const answers = new Map<string, boolean>();
  const scriptsSay = (text: string): boolean =>
    answers.set(text, answers.get(text) ?? said.some((own) => own.includes(text))).get(text) === true;
  const { relevant, referenced } = survey(resources, playing);

  const stores = new Stores();
  const reader = new GodotReader({ resources, stores, saved: savedClips(resources), scriptsSay }, playing);
  const graphs: Section[] = [];
  for (const file of relevant) {
    const opened = resources.open(file);
    if (typeof opened === 'string') {
      if (!files.pointers.has(file)) files.skip({ file }, opened);
    } else if (!opened.main) reader.readScene(file, opened);
    else if (/^AnimationNode(StateMachine|Blend(Tree|Space.D))$/.test(typeOf(opened.main))) graphs.push(opened.main);
  }
  for (const graph of graphs) reader.readGraph(graph, parse(graph.file).name, graph);
  const sets = [...reader.sets.values()];
  // A graph that was not read may play any clip.
  const isWhole =
    !files.unread.some(({ message }) => message.includes('graph')) &&
    sets.every(({ states }) => states.every(({ unknown }) => !unknown));
  return {
    layers: [
      ...[...resources.models.values()].flatMap(layersOf),
      ...stores.layers(),
      ...shownLayers(sets, isWhole ? reader.holdings : [], scriptsSay),
    ],
    sets,
    stores: stores.files,
    ...(referenced && usageOf(resources, referenced)),
    playedOn: reader.playedOn,
  };
}
