import { Accessor, type GLTF } from '@gltf-transform/core';

// The validator says what breaks the specification. Whether a player would see it depends on the data.

export interface ValidatorMessage {
  code: string;
  message: string;
  pointer?: string;
}

/** A number within this of what it should be was rounded, as by 8-bit storage or three printed decimals. */
const ROUNDING = 0.01;

/** What the pointer leads to in the JSON. */
function follow(json: GLTF.IGLTF, pointer: string): unknown {
  return pointer
    .split('/')
    .slice(1)
    .reduce<unknown>((value, key) => Object(value)[key], json);
}

/** Whether the accessor's stride is the size of one element, so that it reads the same with or without it. */
function isTightlyPacked(json: GLTF.IGLTF, index: unknown): boolean {
  const accessor = json.accessors?.[Number(index)];
  const stride = json.bufferViews?.[accessor?.bufferView ?? -1]?.byteStride;
  return (
    accessor !== undefined &&
    stride === Accessor.getComponentSize(accessor.componentType) * Accessor.getElementSize(accessor.type)
  );
}

/** The last number in a message, which is the value that was found. */
function foundValue(message: string): number {
  return Number(message.match(/-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/gi)?.at(-1));
}

/** Whether a message is about the last element of a matrix, which should be 1 where the rest of its row is 0. */
const isCorner = (message: string): boolean => /component index 15\b/.test(message);

/** Whether the accessor holds vertex positions. Runtimes cull by their bounds, and read no others. */
function boundsMatter(json: GLTF.IGLTF, pointer: string): boolean {
  const index = Number(pointer.split('/')[2]);
  return (json.meshes ?? []).some(({ primitives }) =>
    primitives.some(({ attributes }) => attributes.POSITION === index),
  );
}

/**
 * Returns a test of whether a message is about something that changes nothing in playback: a value that was rounded, a
 * stride that equals the element's size, or an accessor that nothing reads. `json` is only asked for when needed.
 */
export function harmlessIn(messages: ValidatorMessage[], json: () => GLTF.IGLTF): (own: ValidatorMessage) => boolean {
  const unused = new Set(messages.filter(({ code }) => code === 'UNUSED_OBJECT').map(({ pointer }) => pointer));
  const roundedBounds = new Set(
    messages.flatMap(({ code, message, pointer }) => {
      if (!/^ACCESSOR_(MIN|MAX)_MISMATCH$/.test(code)) return [];
      const [stated, actual] = [...message.matchAll(/\(([^)]+)\)/g)].map(([, value]) => Number(value));
      return Math.abs(stated - actual) <= ROUNDING * Math.max(Math.abs(actual), ROUNDING) ? [pointer] : [];
    }),
  );
  return ({ code, message, pointer = '' }) => {
    if (pointer.startsWith('/accessors/') && unused.has(pointer.split('/', 3).join('/'))) return true;
    // A glow brighter than 1 is meant, and a material's extension is read or skipped whether or not it is listed.
    if (
      /^\/materials\//.test(pointer) &&
      (code === 'UNDECLARED_EXTENSION' || (code === 'VALUE_NOT_IN_RANGE' && /emissiveFactor|extensions/.test(pointer)))
    )
      return true;
    // The validator does not know KHR_texture_basisu.
    if (pointer.startsWith('/images/') && json().extensionsUsed?.includes('KHR_texture_basisu'))
      return json().images?.[Number(pointer.split('/')[2])]?.mimeType === 'image/ktx2';
    switch (code) {
      case 'ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE':
      case 'SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE':
      case 'MESH_PRIMITIVE_INDICES_ACCESSOR_WITH_BYTESTRIDE':
        return isTightlyPacked(json(), follow(json(), pointer));
      case 'ACCESSOR_MIN_MISMATCH':
      case 'ACCESSOR_MAX_MISMATCH':
      case 'ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND':
      case 'ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND':
        return roundedBounds.has(pointer) || !boundsMatter(json(), pointer);
      case 'ACCESSOR_NON_CLAMPED':
      case 'VALUE_NOT_IN_RANGE':
        return (
          (code === 'ACCESSOR_NON_CLAMPED' || pointer.startsWith('/materials/')) &&
          Math.abs(foundValue(message) - 0.5) <= 0.5 + ROUNDING
        );
      case 'ACCESSOR_WEIGHTS_NON_NORMALIZED':
        // Each of a vertex's four weights is rounded.
        return Math.abs(foundValue(message) - 1) <= 4 * ROUNDING;
      case 'ACCESSOR_VECTOR3_NON_UNIT':
        // A triangle with no area in its texture has no tangent.
        return Math.abs(foundValue(message) - 1) <= ROUNDING || pointer.endsWith('/TANGENT');
      case 'ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION':
        return Math.abs(foundValue(message) - 1) <= ROUNDING;
      case 'ACCESSOR_ANIMATION_INPUT_NON_INCREASING':
        // Two keys at one time are a step. Only time that runs backwards misleads a player's search.
        return /: (\S+) <= \1\.$/.test(message);
      case 'UNSATISFIED_DEPENDENCY':
        // What is left when a clip file's mesh is stripped. A skin with no mesh draws nothing.
        return /^\/nodes\/\d+\/skin$/.test(pointer);
      case 'ACCESSOR_WEIGHTS_NEGATIVE':
        return Math.abs(foundValue(message)) <= ROUNDING;
      case 'ACCESSOR_INVALID_IBM':
        return Math.abs(foundValue(message) - Number(isCorner(message))) <= ROUNDING ** 2;
      case 'ROTATION_NON_UNIT':
        // Each of its four numbers is rounded.
        return Math.abs(Math.hypot(...(follow(json(), pointer) as number[])) - 1) <= 4 * ROUNDING;
      default:
        return false;
    }
  };
}
