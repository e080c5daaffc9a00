import { parse } from 'pathe';
import type { Layer } from '../../config/config.js';
import { layerOf } from '../project-files.js';
import { storeLayer } from '../stored-clips.js';
import { loopModeOf } from './animation.js';
import type { StoreDetails } from './decode.js';
import { loopLayer } from './imports.js';
import type { Subject } from './subjects.js';
import type { Section } from './values.js';

const NO_FLOOR = 'nothing in the scene shows where the character stands; declare its "floor"';

interface Store {
  /** One for each player, since each has its own paths to the thing. */
  subjects: Set<Subject>;
  animations: Set<Section>;
}

/** Collects the animations in Godot's own files that are to be judged, with what each moves. */
export class Stores {
  /** By file, and then by the id of the subject. */
  readonly #files = new Map<string, Map<string, Store>>();
  readonly #names = new Map<Section, string>();
  readonly #taken = new Set<string>();

  /** Returns the clip's name: the one that it was first asked for by, numbered if its file has another of that name. */
  add(animation: Section, wanted: string, subject: Subject): string {
    const { file } = animation;
    const stores = this.#files.get(file) ?? new Map<string, Store>();
    const store = stores.get(subject.id) ?? { subjects: new Set(), animations: new Set() };
    this.#files.set(file, stores.set(subject.id, store));
    store.subjects.add(subject);
    store.animations.add(animation);
    if (!this.#names.has(animation)) {
      let name = wanted || parse(file).name;
      for (let copy = 2; this.#taken.has(`${file}:${name}`); copy++) name = `${wanted} ${copy}`;
      this.#taken.add(`${file}:${name}`);
      this.#names.set(animation, name);
    }
    return this.#names.get(animation) as string;
  }

  nameOf(animation: Section): string | undefined {
    return this.#names.get(animation);
  }

  get files(): string[] {
    return [...this.#files.keys()];
  }

  layers(): Layer[] {
    const nameOf = (animation: Section): string => this.#names.get(animation) as string;
    const stored = [...this.#files].flatMap(([file, stores]) => {
      const all = [...stores.values()].map(({ subjects, animations }) => {
        const [{ id, model, scene, isSkeletal }] = subjects;
        const stages = [...subjects].map((subject) => subject.stage());
        const details: StoreDetails = {
          ...stages.reduce((most, own) => ((own.nodes?.length ?? 0) > (most.nodes?.length ?? 0) ? own : most)),
          // The decoder reads only this file.
          ...(scene !== file && { meshes: undefined }),
          paths: [...new Map(stages.flatMap(({ paths }) => paths))],
          clips: [...animations].map((own) => [
            nameOf(own),
            own.tag === 'sub_resource' ? String(own.attributes.get('id')) : null,
          ]),
        };
        return {
          rank: 2 * Number(isSkeletal) + Number(Boolean(model)),
          id,
          model: model?.file,
          clips: [...animations].map(nameOf),
          details,
        };
      });
      // A character with a mesh comes first, and so is the one that is drawn.
      all.sort((a, b) => b.rank - a.rank);
      const onModels = new Set(all.flatMap(({ model, clips }) => (model ? clips : [])));
      const unseen = new Set(all.flatMap(({ clips }) => clips).filter((name) => !onModels.has(name)));
      return [
        storeLayer(
          file,
          all.map(({ rank: _, ...store }) => ({ engine: 'godot', ...store })),
        ),
        ...[...unseen].map((name) => layerOf(file, { floorDoubt: NO_FLOOR }, name)),
      ];
    });
    return [...stored, ...[...this.#names].map(([own, name]) => loopLayer(own.file, name, loopModeOf(own)))];
  }
}
