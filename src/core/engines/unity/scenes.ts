import { groupBy } from '../../base/group.js';
import { highest } from '../../base/series.js';
import { isModelName } from '../../formats/read.js';
import { PROJECT_LIMITS } from '../project-files.js';
import type { Assets } from './assets.js';
import { type Reference, splitObjects } from './yaml.js';

// Which models a controller is played on. Scenes run to many megabytes, so the few fields that tell are scanned for.

/** What is under an object: models by their paths, the likeliest character first, and whether anything is drawn flat. */
export interface Cast {
  models: string[];
  isFlat: boolean;
}

const CLASS = { transform: 4, mesh: 33, animator: 95, skinnedMesh: 137, sprite: 212, rectangle: 224, instance: 1001 };

/** An object's text, and the references in it by their keys. */
interface Part {
  classId: number;
  text: string;
}

const REFERENCE = String.raw`\{fileID: *(-?\d+)(?:,\s*guid: *["']?(\w+))?`;
const SETS_CONTROLLER = new RegExp(String.raw`propertyPath: m_Controller\n.*\n +objectReference: ${REFERENCE}`, 'g');

/** The first reference under one of the keys, which are given as a pattern. */
function referenceUnder({ text }: Part, keys: string): Reference | undefined {
  const [, id = '0', guid] = new RegExp(`^ +(?:${keys}): ${REFERENCE}`, 'm').exec(text) ?? [];
  return id === '0' ? undefined : { id, guid: guid?.toLowerCase() };
}

/** The objects of one scene or prefab as a tree. A prefab instance is one node, whatever it holds. */
class Hierarchy {
  readonly parts: Map<string, Part>;
  /** By the id of a game object or an instance: its components, and the nodes under it. */
  readonly #held = new Map<string | undefined, string[]>();

  constructor(text: string) {
    const classes = new Set([1, ...Object.values(CLASS)]);
    this.parts = new Map(splitObjects(text).flatMap((own) => (classes.has(own.classId) ? [[own.id, own]] : [])));
    for (const [id, part] of this.parts) {
      const isTransform = part.classId === CLASS.transform || part.classId === CLASS.rectangle;
      const father = referenceUnder(part, 'm_Father|m_TransformParent');
      if (part.classId !== 1 && part.classId !== CLASS.instance) this.#hold(this.nodeOf(id), id);
      if (father && (isTransform || part.classId === CLASS.instance))
        this.#hold(this.nodeOf(father.id), this.nodeOf(id));
    }
  }

  #hold(node: string, held: string): void {
    const list = this.#held.get(node) ?? [];
    this.#held.set(node, list);
    list.push(held);
  }

  /** The game object that has a component. An object that only stands for one in an instance counts as that instance. */
  nodeOf(id: string): string {
    const owner = this.#linkOf(id, 'm_GameObject') ?? id;
    const isStandIn = !/^ +m_Component:/m.test(this.parts.get(owner)?.text ?? '');
    return (isStandIn && this.#linkOf(owner, 'm_PrefabInstance|m_PrefabInternal')) || owner;
  }

  #linkOf(id: string, keys: string): string | undefined {
    const part = this.parts.get(id);
    return part && referenceUnder(part, keys)?.id;
  }

  /** A node, with its components and all that is under it, the nearest first. */
  under(node: string): Part[] {
    const reached = new Set([node]);
    for (const id of reached) for (const held of this.#held.get(id) ?? []) reached.add(held);
    return [...reached].flatMap((id) => this.parts.get(id) ?? []);
  }
}

/** Finds the Animators in scenes and prefabs, through nested prefabs, variants and instances of models. */
export class SceneReader {
  readonly #assets: Assets;
  /** What each prefab holds in all. */
  readonly #prefabs = new Map<string, Cast>();
  #depth = 0;

  constructor(assets: Assets) {
    this.#assets = assets;
  }

  #castIn(file: string, parts: Part[]): Cast {
    const pathsIn = (classId: number, keys: string): string[] =>
      parts
        .filter((part) => part.classId === classId)
        .flatMap((part) => {
          const guid = referenceUnder(part, keys)?.guid;
          return (guid && this.#assets.pathOf(file, guid)) || [];
        });
    const sources = pathsIn(CLASS.instance, 'm_SourcePrefab|m_ParentPrefab');
    const nested = sources.filter((path) => /\.prefab$/i.test(path)).map((path) => this.#prefab(path));
    // A plain mesh says nothing of its model's nodes: a prefab arranges those as it likes.
    // Of a character in parts, the model that gives the most of them.
    const skins = [...groupBy(pathsIn(CLASS.skinnedMesh, 'm_Mesh'), String)].sort((a, b) => b[1].length - a[1].length);
    const models = [
      ...skins.map(([path]) => path),
      ...sources,
      ...nested.flatMap((cast) => cast.models),
      ...pathsIn(CLASS.animator, 'm_Avatar'),
    ];
    const isDrawnFlat = parts.some(({ classId }) => classId === CLASS.sprite || classId === CLASS.rectangle);
    const hasMesh = parts.some(({ classId }) => classId === CLASS.mesh || classId === CLASS.skinnedMesh);
    return {
      models: [...new Set(models.filter((path) => isModelName(path) && this.#assets.models.has(path)))],
      isFlat:
        !hasMesh &&
        sources.length === nested.length &&
        nested.every(({ isFlat }) => isFlat) &&
        (isDrawnFlat || nested.length > 0),
    };
  }

  #prefab(file: string): Cast {
    const known = this.#prefabs.get(file);
    if (known) return known;
    const { files } = this.#assets;
    // Unity refuses a prefab that holds itself. Here it holds nothing further.
    this.#prefabs.set(file, { models: [], isFlat: false });
    if (++this.#depth > PROJECT_LIMITS.nesting) throw files.pastLimit({ file }, 'nesting', 'nested prefabs');
    const text = files.find(file) ? files.text(file) : undefined;
    const cast = this.#castIn(file, splitObjects(text ?? ''));
    this.#depth--;
    this.#prefabs.set(file, cast);
    return cast;
  }

  /** By the path of each controller that an Animator in `scenes` has: what it is played on, the commonest first. */
  castsIn(scenes: string[]): Map<string, Cast> {
    const casts = new Map<string, Cast[]>();
    for (const file of scenes) {
      const hierarchy = new Hierarchy(this.#assets.files.text(file) ?? '');
      for (const [id, part] of hierarchy.parts) {
        const guids =
          part.classId === CLASS.instance
            ? [...part.text.matchAll(SETS_CONTROLLER)].map(([, , guid]) => guid?.toLowerCase())
            : [part.classId === CLASS.animator ? referenceUnder(part, 'm_Controller')?.guid : undefined];
        for (const controller of guids.flatMap((guid) => (guid && this.#assets.pathOf(file, guid)) || [])) {
          const list = casts.get(controller) ?? [];
          casts.set(controller, list);
          list.push(this.#castIn(file, hierarchy.under(part.classId === CLASS.instance ? id : hierarchy.nodeOf(id))));
        }
      }
    }
    return new Map([...casts].map(([controller, all]) => [controller, merged(all)]));
  }
}

function merged(casts: Cast[]): Cast {
  const leads = groupBy(
    casts.flatMap(({ models }) => models.slice(0, 1)),
    String,
  );
  const commonest = highest(leads.values(), ({ length }) => length)?.slice(0, 1) ?? [];
  return {
    models: [...new Set([...commonest, ...leads.keys(), ...casts.flatMap(({ models }) => models)])],
    isFlat: casts.every(({ isFlat }) => isFlat),
  };
}
