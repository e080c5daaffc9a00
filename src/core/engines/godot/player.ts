import { dirname, join } from 'pathe';
import { isModelName } from '../../formats/read.js';
import type { ClipUse } from '../../states/state-set.js';
import { type ImportedClip, type ImportedModel, ONCE } from './imports.js';
import type { ResourceFile, Resources, Target } from './resources.js';
import { numberIn, type Section, type Table, tableIn, textIn, type Value } from './text-format.js';

const OWN_FORMAT = 'it is stored as a Godot resource, and not in a model';
/** Seconds: a frame at 24 fps, which the importer may trim from a clip's start. */
const SAME_LENGTH = 0.05;

/** A clip as a player holds it. */
export interface Held {
  use: ClipUse;
  loopMode?: number;
  seconds?: number;
}

/** A property of a node, with the section that has the last word on it. */
export function propertyOf(node: Target[], key: string): { holder: Section; value: Value } | undefined {
  for (const part of node) {
    const value = 'section' in part ? part.section.properties.get(key) : undefined;
    if ('section' in part && value !== undefined) return { holder: part.section, value };
  }
  return undefined;
}

/** Where a NodePath leads from a node; it starts with ".." if it leaves the scene. */
function walk(scene: ResourceFile, from: string, way: string): string {
  const [first, ...rest] = way.split('/');
  if (!first.startsWith('%')) return join(from, way);
  const named = [...scene.nodes].find(([, { attributes }]) => attributes.get('name') === first.slice(1));
  return join(named?.[0] ?? '..', ...rest);
}

/** Finds an AnimationTree's clips by their names, "clip" or "library/clip". */
export class Player {
  /** The model that the player is part of or stands beside, which is the character. */
  readonly models: ImportedModel[] = [];
  readonly #resources: Resources;
  readonly #node: Target[];

  constructor(resources: Resources, tree?: { file: string; path: string; node: Target[] }) {
    this.#resources = resources;
    this.#node = [];
    if (!tree) return;
    const scene = resources.open(tree.file) as ResourceFile;
    const way = textIn(propertyOf(tree.node, 'anim_player')?.value);
    const path = way ? walk(scene, tree.path, way) : tree.path;
    if (/^(\.\.|\/)/.test(path) || way?.startsWith('/')) return;
    this.#node = resources.nodeAt(tree.file, path);
    const animated = join(path, textIn(propertyOf(this.#node, 'root_node')?.value) ?? '..');
    const around = animated.startsWith('..')
      ? []
      : resources.nodeAt(tree.file, path === '.' ? dirname(path) : animated);
    for (const part of [...this.#node, ...around])
      if ('model' in part && isModelName(part.model.file)) this.models.push(part.model);
  }

  /** A library by its name; a text says why the player's libraries are not known. */
  #library(name: string): Target | string | undefined {
    let holdsAny = false;
    for (const part of this.#node) {
      if ('reason' in part) return part;
      if ('model' in part) return name === '' ? part : part.model.unknown;
      const { section } = part;
      const all = section.properties.get('libraries');
      const library = section.properties.get(`libraries/${name}`) ?? tableIn(all).get(name);
      if (library) return this.#resources.follow(section, library);
      if (all) return undefined;
      holdsAny ||= [...section.properties.keys()].some((key) => key.startsWith('libraries/'));
    }
    return holdsAny ? undefined : 'no AnimationPlayer with clips is tied to the tree';
  }

  #imported(model: ImportedModel, { clip, loopMode, seconds }: ImportedClip): Held {
    if (model.sliced.has(clip)) model.ranges[clip] ??= { take: clip };
    return { use: { clip, file: model.file }, loopMode: loopMode ?? ONCE, seconds };
  }

  /** The clip of a model that the importer saves to a resource file. */
  #savedAs(path: string): Held | undefined {
    for (const model of this.#resources.models.values())
      for (const clip of model.clips.values())
        if (clip.savedAs && this.#resources.locate(model.file, clip.savedAs) === path)
          return this.#imported(model, clip);
    return undefined;
  }

  /**
   * The model's clip that a stored animation is a copy of. Godot saves such copies into a scene once the children of an
   * instance are edited. A copy has imported tracks, and the name and the length of the clip.
   */
  #originalOf(name: string, properties: Table): Held | undefined {
    const isImported = [...properties].some(([key, value]) => key.endsWith('/imported') && value === true);
    const length = numberIn(properties.get('length')) ?? 1;
    // It keeps the take's name when it is renamed in its library.
    const take = textIn(properties.get('resource_name'));
    for (const model of isImported ? this.models : []) {
      const clip = [...model.clips.values()].find((own) => own.clip === take) ?? model.clips.get(name);
      if (clip && Math.abs(length - (clip.seconds ?? 0)) < SAME_LENGTH) return this.#imported(model, clip);
    }
    return undefined;
  }

  find(fullName: string): Held {
    const slash = fullName.indexOf('/');
    const name = fullName.slice(slash + 1);
    const missing = { use: { clip: fullName } };
    const unknown = (reason: string): Held => ({ use: { clip: fullName, unknown: reason } });
    const library = this.#library(fullName.slice(0, Math.max(slash, 0)));
    if (library === undefined) return missing;
    if (typeof library === 'string') return unknown(library);
    if ('reason' in library)
      return this.#resources.files.isLost(library.path)
        ? { use: { clip: name, file: library.path } }
        : unknown(library.reason);
    if ('model' in library) {
      const { model } = library;
      const clip = model.clips.get(name);
      if (clip) return this.#imported(model, clip);
      if (model.unknown) return unknown(model.unknown);
      // Under the name that it has in the file, a clip that Godot renames would be found, and the game finds none.
      const renamed = [...model.clips].find(([, own]) => own.clip === name)?.[0];
      return { use: { clip: renamed ? `${name} (imported as ${renamed})` : name, file: model.file } };
    }
    const stored = tableIn(library.section.properties.get('_data')).get(name);
    if (!stored) return missing;
    const path = this.#resources.pathOf(library.section, stored);
    const saved = path && this.#savedAs(path);
    if (saved) return saved;
    const animation = this.#resources.follow(library.section, stored);
    if (!animation || !('section' in animation)) return unknown(OWN_FORMAT);
    const { properties } = animation.section;
    const loopMode = numberIn(properties.get('loop_mode')) ?? ONCE;
    return { ...(this.#originalOf(name, properties) ?? unknown(OWN_FORMAT)), loopMode };
  }
}
