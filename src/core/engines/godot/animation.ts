import { DEGREES, Matrix4, Quaternion, Vector3 } from '../../base/algebra.js';
import type { ProjectFiles } from '../project-files.js';
import { CUBIC, type Curve, type Key, NEAREST, STRAIGHT } from './curves.js';
import { Call, keyed, listIn, numberIn, numbersIn, type Section, tableIn, textIn, type Value } from './values.js';

// An Animation resource's tracks, as far as they move or shape something in 3D.

/** Animation.LoopMode. */
export const [ONCE, LINEAR, PING_PONG] = [0, 1, 2];

type Property = 'translation' | 'rotation' | 'euler' | 'scale' | 'weight';

export interface Channel extends Curve {
  property: Property;
  /** The one of x, y and z that it drives, if not all. */
  axis?: number;
}

export interface StoredTrack {
  /** From the root of the player. */
  node: string;
  /** The bone of that skeleton, or the blend shape of that mesh. */
  bone?: string;
  shape?: string;
  /** Its values would also suit a node in 2D. */
  maybeFlat?: boolean;
  isCompressed?: boolean;
  channels(): Channel[];
}

export const lengthOf = ({ properties }: Section): number => numberIn(properties.get('length')) ?? 1;

export const loopModeOf = ({ properties }: Section): number =>
  numberIn(properties.get('loop_mode')) ?? (properties.get('loop') === true ? LINEAR : ONCE);

/** Translation, rotation and scale of a Transform3D: the rows of its basis, and then its origin. */
export function decomposed([a, b, c, d, e, f, g, h, i, x, y, z]: number[]): number[] {
  const parts = [new Vector3(), new Quaternion(), new Vector3()] as const;
  new Matrix4(a, b, c, x, d, e, f, y, g, h, i, z, 0, 0, 0, 1).decompose(...parts);
  return parts.flatMap((part): number[] => part.toArray());
}

const POSE: [Property, number][] = [
  ['translation', 3],
  ['rotation', 4],
  ['scale', 3],
];
/** By type of track: what follows the time and the easing in each key. */
const LAYOUTS = new Map<string, [Property, number][]>([
  ['position_3d', [POSE[0]]],
  ['rotation_3d', [POSE[1]]],
  ['scale_3d', [POSE[2]]],
  ['transform', POSE],
  ['blend_shape', [['weight', 1]]],
]);
/** By the property of a node that a value track or a Bézier track sets. */
const PROPERTIES = new Map<string, [Property, number][]>([
  ['position', [POSE[0]]],
  ['translation', [POSE[0]]],
  ['quaternion', [POSE[1]]],
  ['rotation', [['euler', 3]]],
  ['rotation_degrees', [['euler', 3]]],
  ['scale', [POSE[2]]],
  ['transform', POSE],
]);

const sizeOf = (layout: [Property, number][]): number => layout.reduce((sum, [, size]) => sum + size, 0);

function packedKeys(numbers: number[], size: number): Key[] {
  return Array.from({ length: Math.ceil(numbers.length / (size + 2)) }, (_, at) => {
    const [time, easing, ...value] = numbers.slice(at * (size + 2), (at + 1) * (size + 2));
    return { time, easing, value };
  });
}

function listedKeys(stored: Value | undefined, name: string): Key[] {
  const table = tableIn(stored);
  const [times, easings, points] = ['times', 'transitions', 'points'].map((key) => numbersIn(table.get(key)));
  const values = listIn(table.get('values'));
  const unit = name === 'rotation_degrees' ? 1 / DEGREES : 1;
  return times.map((time, at) => {
    const [value, ...handles] = points.slice(at * 5, at * 5 + 5).map((own, k) => (k % 2 === 0 ? own * unit : own));
    if (table.has('points')) return { time, easing: 1, value: [value], handles };
    const numbers = numbersIn(values[at]).map((own) => own * unit);
    return { time, easing: easings[at] ?? 1, value: name === 'transform' ? decomposed(numbers) : numbers };
  });
}

function trackAt(files: ProjectFiles, animation: Section, index: string, type: string): StoredTrack | undefined {
  const get = (key: string): Value | undefined => animation.properties.get(`tracks/${index}/${key}`);
  const [path, name = '', component] = (textIn(get('path')) ?? '').split(':');
  const isPacked = LAYOUTS.has(type);
  const shape = type === 'blend_shape' ? name : /^blend_shapes\/(.*)/.exec(name)?.[1];
  const whole = LAYOUTS.get(type) ?? (shape ? LAYOUTS.get('blend_shape') : PROPERTIES.get(name));
  if (!whole || get('enabled') === false || !(isPacked || type === 'value' || type === 'bezier')) return undefined;
  const axis = component === undefined ? undefined : ['x', 'y', 'z'].indexOf(component);
  if (axis !== undefined && (axis < 0 || sizeOf(whole) !== 3)) return undefined;
  const layout = whole.map(([property, size]): [Property, number] => [property, axis === undefined ? size : 1]);
  if (!isPacked && !shape && axis === undefined) {
    const [first] = listIn(tableIn(get('keys')).get('values'));
    if (!(first instanceof Call && first.values.length === (name === 'transform' ? 12 : sizeOf(layout))))
      return undefined;
  }

  const channels = (): Channel[] => {
    const all = isPacked ? packedKeys(numbersIn(get('keys')), sizeOf(layout)) : listedKeys(get('keys'), name);
    if (all.some(({ time, value }) => !Number.isFinite(time) || value.length !== sizeOf(layout)))
      throw files.invalid(animation, `the keys of track ${index} of this animation are not whole`);
    all.sort((a, b) => a.time - b.time);
    // What lies past the end is never reached, and only a Bézier curve leads towards it.
    const keys = all.filter(({ time, handles }, at) => at === 0 || handles || time < lengthOf(animation) + 1e-4);
    const kind = tableIn(get('keys')).get('update') === 1 ? NEAREST : (numberIn(get('interp')) ?? STRAIGHT);
    let start = 0;
    return (keys.length > 0 ? layout : []).map(([property, size]) => {
      const from = start;
      start += size;
      return {
        property,
        axis,
        keys: keys.map((key) => ({ ...key, value: key.value.slice(from, from + size) })),
        interpolation: kind > CUBIC ? kind - CUBIC : kind,
        space: property === 'rotation' ? 'quaternion' : kind > CUBIC ? 'angle' : 'plain',
        wraps: type !== 'bezier' && get('loop_wrap') !== false,
      };
    });
  };
  return {
    node: path || '.',
    bone: isPacked && !shape && name ? name : undefined,
    shape,
    maybeFlat: axis !== undefined && /^(position|scale)$/.test(name),
    isCompressed: get('compressed_track') !== undefined,
    channels,
  };
}

export function tracksOf(files: ProjectFiles, animation: Section): StoredTrack[] {
  return keyed(animation.properties, /^tracks\/(\d+)\/type$/).flatMap(
    ([index, type]) => trackAt(files, animation, index, textIn(type) ?? '') ?? [],
  );
}
