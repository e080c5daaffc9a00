import type { GLTF } from '@gltf-transform/core';
import type { Attached } from '../clip.js';

// A KHR_animation_pointer names its object by number. Between files, only the object's name means anything.

export const POINTER = 'KHR_animation_pointer';

/** Such as "/materials", "0" and "/emissiveFactor". */
const PARTS = /^(.*?)\/(\d+)(\/.*)$/;

const valueAt = (json: unknown, path: string): unknown =>
  path
    .split('/')
    .slice(1)
    .reduce((value, key) => (Object.hasOwn(Object(value), key) ? Object(value)[key] : undefined), json);

export function pointerOf(target?: Attached): string | undefined {
  const { pointer } = Object(target?.extensions?.[POINTER]);
  return typeof pointer === 'string' ? pointer : undefined;
}

/** The pointer with its object's name in place of the number, if it has one: "/materials/Skin/emissiveFactor". */
export function namedPointer(json: GLTF.IGLTF | undefined, pointer: string): string {
  const [, list, index, property] = PARTS.exec(pointer) ?? [];
  const name = list && valueAt(json, `${list}/${index}/name`);
  return name ? `${list}/${name}${property}` : pointer;
}

/** The same property of the other file's only object of that name. Undefined if there is none, or it has no such property. */
export function pointerInto(
  from: GLTF.IGLTF | undefined,
  to: GLTF.IGLTF | undefined,
  pointer: string,
): string | undefined {
  const [, list, index, property] = PARTS.exec(pointer) ?? [];
  const name = list && valueAt(from, `${list}/${index}/name`);
  const namesakesIn = (json?: GLTF.IGLTF): number[] =>
    [valueAt(json, list)].flat().flatMap((object, at) => (Object(object).name === name ? at : []));
  // Morph weights go by number too, and mean as little in another file.
  if (!name || /\/(\d|weights)/.test(property) || [from, to].some((json) => namesakesIn(json).length !== 1))
    return undefined;
  const moved = `${list}/${namesakesIn(to)[0]}${property}`;
  // A property may be left at its default, but what encloses it must be there.
  return valueAt(to, moved.slice(0, moved.lastIndexOf('/'))) ? moved : undefined;
}

export function withPointer(target: Attached | undefined, pointer: string): Attached {
  const { extensions } = target ?? {};
  return { ...target, extensions: { ...extensions, [POINTER]: { ...Object(extensions?.[POINTER]), pointer } } };
}
