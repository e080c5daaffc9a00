import { MotionQcError } from '../base/errors.js';
import { count, listed } from '../base/text.js';
import type { Asset, ReadOptions } from '../formats/asset.js';
import type { Clip } from '../formats/clip.js';
import { readNotes } from '../formats/notes.js';
import { firstBrokenKey } from '../measure/keys.js';
import { sceneNodes } from '../motion/extract.js';
import type { Model } from '../motion/model.js';

/** A model that has been read. */
export interface Source {
  asset: Asset;
  model: Model;
}

export interface Remarks {
  notes: string[];
  warnings: string[];
}

/** A file that has yet to be read back, and what is to be found in it. */
export interface Draft extends Remarks {
  bytes: Uint8Array<ArrayBuffer>;
  reading?: ReadOptions;
  isRewritten?: boolean;
  /** For each of the source's nodes, its place in the file as read back: -1 if it is missing, undefined if none is due. */
  pair(back: Source): (number | undefined)[];
  /** For each of the source's clips, its name in the file. Default: the file's only clip. */
  takes?: string[];
  /** The same for the meshes that were written, and the names of their morph targets. Default: as the source has them. */
  meshes?: Map<number, { name: string; targets: string[] }>;
  /** The file holds no scale, so only the nodes' origins are due. */
  isUnscaled?: boolean;
  /** Nodes whose weights the file mixes in its own way. */
  remixed?: Set<number>;
}

export const cannotHold = (message: string, hint: string): MotionQcError =>
  new MotionQcError('FORMAT_CANNOT_HOLD', `${message} Nothing was written.`, hint);

export function requirePlayable({ rig }: Model, clip: Clip): void {
  const broken = firstBrokenKey(clip);
  if (!broken) return;
  throw cannotHold(
    `Clip "${clip.name}" has a key of ${rig.names[broken.track.node]} that is not a finite number, at ${broken.time.toFixed(2)} s.`,
    'Repair it with "motionqc fix", or delete that key and export again.',
  );
}

/** Gives out names, each once. One that is taken gets a number. */
export function nameGiver(): (wanted: string) => string {
  const next = new Map<string, number>();
  return (wanted) => {
    let name = wanted;
    while (next.has(name)) {
      const number = next.get(wanted) as number;
      next.set(wanted, number + 1);
      name = `${wanted}_${number}`;
    }
    next.set(name, 1);
    return name;
  };
}

export function noteRenamed({ notes }: Remarks, noun: string, before: string[], after: string[], why: string): void {
  const changed = before.flatMap((name, at) => (name === after[at] ? [] : `${name} to ${after[at]}`));
  if (changed.length > 0) notes.push(`renamed ${count(changed.length, noun)}, ${why}: ${listed(changed, 3)}`);
}

/** Adds a warning that names what a format has no place for, if there is any. */
export function warnOfLoss({ warnings }: Remarks, format: string, what: string, names: Iterable<string>): void {
  const distinct = [...new Set(names)];
  if (distinct.length > 0) warnings.push(`${format} does not hold ${what}: ${listed(distinct)}`);
}

/** By name, the nodes of a file, without those that reading adds. */
export function nodesByName({ asset, model }: Source): Map<string, number> {
  const nodes = sceneNodes(asset.document);
  return new Map(
    model.rig.names.flatMap((name, node): [string, number][] => (readNotes(nodes[node]).helper ? [] : [[name, node]])),
  );
}
