import { combineLayerValue, type FBXLayerBlend } from './babylon/index.js';
import type { Curve } from './curves.js';

/** What the curves of one property hold in one layer. */
export interface Driver {
  /** Translation, rotation, scale, or a blend-shape channel's percentage. */
  kind: 'T' | 'R' | 'S' | 'other';
  /** For x, y and z; a percentage has only the first. */
  curves: (Curve | undefined)[];
  /** For the parts with no curve. Without these, they keep what the layers below made of them. */
  defaults?: number[];
}

export interface Layer {
  blend: FBXLayerBlend;
  /** In percent. It takes the place of the blend's own weight. */
  weight?: Curve;
  /** By the id of the model or blend-shape channel that they drive. */
  drivers: Map<number, Driver[]>;
}

/** An animation stack. */
export interface Stack {
  /** The base layer first. */
  layers: Layer[];
  /** Curves of properties that glTF cannot animate. */
  others: { property: string; curve: Curve }[];
}

export function addDriver({ drivers }: Layer, target: number, driver: Driver): void {
  drivers.set(target, [...(drivers.get(target) ?? []), driver]);
}

export function drivingCurves({ layers }: Stack): Curve[] {
  const drivers = layers.flatMap((layer) => [...layer.drivers.values()].flat());
  return drivers.flatMap(({ curves }) => curves.filter((curve) => curve !== undefined));
}

/** A percentage as a weight. */
export const shareOf = (percent: number): number => (percent > 99.999 ? 1 : Math.max(percent / 100, 0));

export interface Property {
  target: number;
  kind: Driver['kind'];
  /** Its value with no take applied. */
  rest: number[];
  rotationOrder?: number;
}

/** Per part of a property, its value at each of `times` with every layer applied; undefined if no layer drives it. */
export function sampleLayers(layers: Layer[], property: Property, times: number[]): Float64Array[] | undefined {
  const { target, kind, rest, rotationOrder = 0 } = property;
  const held = (value: number): Float64Array => new Float64Array(times.length).fill(value);
  let result: Float64Array[] | undefined;
  for (const [index, { blend, weight, drivers }] of layers.entries()) {
    const driver = drivers.get(target)?.find((own) => own.kind === kind);
    if (!driver) continue;
    const { curves, defaults } = driver;
    const below = result ?? rest.map(held);
    const own = below.map((part, k) => curves[k]?.sample(times) ?? (defaults ? held(defaults[k]) : part.slice()));
    result = own;
    if (index === 0) continue;
    const percents = blend.blended ? weight?.sample(times) : undefined;
    for (let frame = 0; frame < times.length; frame++) {
      const vector = (parts: Float64Array[]): [number, number, number] => [
        parts[0][frame],
        parts[1]?.[frame] ?? 0,
        parts[2]?.[frame] ?? 0,
      ];
      const now = percents ? { ...blend, weight: shareOf(percents[frame]) } : blend;
      const mixed = combineLayerValue(vector(below), vector(own), now, kind, rotationOrder);
      for (const [k, part] of own.entries()) part[frame] = mixed[k];
    }
  }
  return result;
}
