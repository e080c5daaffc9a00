import { lazy } from '../base/lazy.js';
import type { Model, Part, Rig } from './model.js';

// A library's files mostly hold the same few bodies. What is known of a body without its clips is worked out once.

/** Files are judged in the order of their paths, so those of one character mostly come together. */
const MOST_KEPT = 4;
/** Numbers in the positions of all that are kept. What is known of a mesh takes many times its size. */
const MOST_NUMBERS = 600_000;

const bareModelsOf = lazy((_: Part[]) => lazy((_: Rig): Model[] => []));

/** A model without its clips: the same object for all that have the very same rig, skins and parts. */
export const bareOf = lazy(({ rig, skins, parts }: Model): Model => {
  const known = bareModelsOf(parts)(rig);
  return known.find((own) => own.skins === skins) ?? known[known.push({ rig, skins, parts, clips: [] }) - 1];
});

/** As `lazy`, for what a model's clips have no part in. `compute` is not shown them. */
export function perBody<Value>(compute: (model: Model) => Value): (model: Model) => Value {
  const ofBare = lazy(compute);
  return lazy((model: Model) => ofBare(bareOf(model)));
}

function wordsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint32Array | Uint8Array {
  return (byteOffset | byteLength) % 4 === 0
    ? new Uint32Array(buffer, byteOffset, byteLength / 4)
    : new Uint8Array(buffer, byteOffset, byteLength);
}

/** Whether plain data, maps, sets and typed arrays are alike to the bit, and in the same order. */
function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || a.constructor !== b.constructor) return false;
  if (a instanceof Map || a instanceof Set) return isSame([...a], [...(b as typeof a)]);
  if (ArrayBuffer.isView(a)) {
    const [own, other] = [wordsOf(a), wordsOf(b as typeof a)];
    if (own.constructor !== other.constructor || own.length !== other.length) return false;
    for (let at = 0; at < own.length; at++) if (own[at] !== other[at]) return false;
    return true;
  }
  const keys = Object.keys(a) as (keyof typeof a)[];
  return keys.length === Object.keys(b).length && keys.every((key) => key in b && isSame(a[key], b[key]));
}

/** Which skin each part is bound to. Two skins may be alike, and a part still follows only one. */
const bindingsOf = ({ parts, skins }: Model): number[] =>
  parts.map(({ skinning }) => (skinning ? skins.indexOf(skinning.skin) : -1));

/** The bodies of the files that were last opened. */
export class BodiesSeen {
  #kept: Model[] = [];

  /** The same model, on an earlier one's rig, skins and parts if its own are just like them. */
  recognise(model: Model): Model {
    const own = bareOf(model);
    const body = this.#kept.find((other) => isSame(own, other) && isSame(bindingsOf(own), bindingsOf(other))) ?? own;
    let numbers = 0;
    const fits = ({ parts }: Model): boolean => {
      for (const { positions, morphs } of parts) numbers += positions.length * (1 + morphs.length);
      return numbers <= MOST_NUMBERS;
    };
    this.#kept = [body, ...this.#kept.filter((other) => other !== body)].slice(0, MOST_KEPT).filter(fits);
    return { ...model, ...body, clips: model.clips };
  }
}
