import { basename, parse } from 'pathe';
import type { Layer } from '../../config/config.js';
import { isModelName } from '../../formats/read.js';
import { isGenericName } from '../../profile/clip-name.js';
import type { ClipUse } from '../../states/state-set.js';
import { layerOf, type ProjectFiles } from '../project-files.js';
import { lastName, type UnrealObject } from './text-export.js';

/** A sequence as a model holds it. */
export interface Sequence {
  use: ClipUse;
  seconds?: number;
}

const foldersOf = (path: string): string[] => path.toLowerCase().split('/').slice(0, -1).reverse();

/** Of several things with one name, those whose folders agree longest with the asset's, counted from the name. */
function nearest<Item>(path: string, items: Item[], pathOf: (item: Item) => string): Item[] {
  const wanted = foldersOf(path);
  const scores = items.map((item) => {
    const folders = foldersOf(pathOf(item));
    const differs = wanted.findIndex((folder, at) => folder !== folders[at]);
    return differs < 0 ? wanted.length : differs;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return items.filter((_, at) => scores[at] === best);
}

/** Finds the assets that a graph names by path: other exports, and the model files of sequences. */
export class Assets {
  readonly files: ProjectFiles;
  readonly layers: Layer[] = [];
  readonly #exported: UnrealObject[];
  readonly #takes: { file: string; name: string; seconds?: number; isAlone: boolean }[] = [];
  readonly #unreadable: string[] = [];
  readonly #sequences = new Map<string, Sequence>();

  constructor(files: ProjectFiles, exported: UnrealObject[]) {
    this.files = files;
    this.#exported = exported;
  }

  async index(inputs: string[]): Promise<void> {
    for (const file of new Set([...this.files.paths.filter(isModelName), ...inputs])) {
      const listing = await this.files.takes(file);
      if (typeof listing === 'string') this.#unreadable.push(file);
      else for (const take of listing.takes) this.#takes.push({ file, ...take, isAlone: listing.takes.length === 1 });
    }
  }

  /** The export of an asset. One that does not state its path is known by its name and its folders. */
  exportOf(path: string): UnrealObject | undefined {
    const named = this.#exported.filter(({ name }) => name === lastName(path));
    const unplaced = nearest(
      path,
      named.filter((own) => !own.path),
      ({ file }) => file,
    );
    return named.find((own) => own.path === path) ?? (unplaced.length === 1 ? unplaced[0] : undefined);
  }

  /** The length of the sequence that a use plays, where its model states one. */
  secondsOf({ file, clip }: ClipUse): number | undefined {
    return [...this.#sequences.values()].find(({ use }) => use.file === file && use.clip === clip)?.seconds;
  }

  sequence(path: string): Sequence {
    const sequence = this.#sequences.get(path) ?? this.#match(path);
    this.#sequences.set(path, sequence);
    return sequence;
  }

  /** By a file of the sequence's name, else by a take of that name, alone or after its file's as the importer joins them. */
  #match(path: string): Sequence {
    const clip = lastName(path);
    const is = (name: string): boolean => name.replace(/[^\p{L}\p{N}_-]/gu, '_').toLowerCase() === clip.toLowerCase();
    const stem = (file: string): string => parse(file).name;
    const byFile = this.#takes.filter(({ file, name, isAlone }) => is(stem(file)) && (isAlone || is(name)));
    const byTake = this.#takes.filter(({ file, name }) =>
      [name, name.slice(name.lastIndexOf('|') + 1), `${stem(file)}_${name}`, `${stem(file)}_Anim_${name}`].some(is),
    );
    const found = nearest(path, byFile.length > 0 ? byFile : byTake, ({ file }) => file);
    if (found.length > 1) return { use: { clip, unknown: `${found.length} exported clips have its name` } };
    if (found.length === 0) {
      const broken = this.#unreadable.find((file) => is(stem(file)));
      const unknown = broken ? `${basename(broken)} cannot be read` : 'no exported model has its name';
      return { use: { clip, unknown } };
    }
    const [{ file, name, seconds, isAlone }] = found;
    // The editor calls every take that it exports "Unreal Take".
    const isRenamed = isAlone && isGenericName(name) && name !== clip;
    if (isRenamed) this.layers.push(layerOf(file, { ranges: { [clip]: { take: name } } }));
    return { use: { clip: isRenamed ? clip : name, file }, seconds };
  }
}
