import { highest } from '../../base/series.js';
import { listed, rounded } from '../../base/text.js';
import { RATES } from '../../formats/fbx/scene.js';
import type { Remarks } from '../draft.js';
import type { Sampler } from '../sampler.js';
import { type Curve, curveFields } from './curves.js';
import { block, field, int, type NewRecord, type ObjectList, properties, property } from './records.js';

/** The curves of one property of one object: three for a transform, and one for a percentage. */
export interface Keyed {
  target: bigint;
  property: string;
  curves: Curve[];
}

/** A take's seconds as the file's ticks. */
export type Clock = (second: number) => bigint;

export const TRANSFORMS = { translation: 'Lcl Translation', rotation: 'Lcl Rotation', scale: 'Lcl Scaling' } as const;

export const NODE_NAMES = new Map<string, string>([
  [TRANSFORMS.translation, 'T'],
  [TRANSFORMS.rotation, 'R'],
  [TRANSFORMS.scale, 'S'],
]);

export const TRANSFORM_OF = new Map([...NODE_NAMES].map(([property, name]) => [name, property]));

export function clockFrom(start: number, ticksPerSecond: number): Clock {
  return (second) => BigInt(Math.round((start + second) * ticksPerSecond));
}

export function addCurves(
  list: ObjectList,
  layer: bigint,
  { target, property: driven, curves }: Keyed,
  clock: Clock,
): void {
  const parts = curves.length === 3 ? ['d|X', 'd|Y', 'd|Z'] : [`d|${driven}`];
  const defaults = parts.map((part, k) => property(part, 'Number', curves[k].values[0]));
  const node = list.addTo(layer, 'AnimationCurveNode', NODE_NAMES.get(driven) ?? driven, '', [properties(...defaults)]);
  list.connect(node, target, driven);
  for (const [k, curve] of curves.entries())
    list.connect(list.add('AnimationCurve', '', '', curveFields(curve, clock)), node, parts[k]);
}

export function spanProperties(length: number, clock: Clock): NewRecord[] {
  return ['Local', 'Reference'].flatMap((prefix) => [
    property(`${prefix}Start`, 'KTime', clock(0)),
    property(`${prefix}Stop`, 'KTime', clock(length)),
  ]);
}

export function spanFields(length: number, clock: Clock): NewRecord[] {
  return ['LocalTime', 'ReferenceTime'].map((name) => field(name, clock(0), clock(length)));
}

export const takeFileName = (name: string): NewRecord => field('FileName', `${name.replaceAll(' ', '_')}.tak`);

/** Adds a stack with one layer, and returns the record that lists it under Takes. */
export function addTake(list: ObjectList, name: string, length: number, keyed: Keyed[], clock: Clock): NewRecord {
  const stack = list.add('AnimationStack', name, '', [properties(...spanProperties(length, clock))]);
  const layer = list.addTo(stack, 'AnimationLayer', 'BaseLayer', '', []);
  for (const own of keyed) addCurves(list, layer, own, clock);
  return block('Take', [takeFileName(name), ...spanFields(length, clock)], name);
}

export const isSameRate = (a: number, b: number): boolean => Math.abs(a / b - 1) < 1e-6;

/** The modes that not every reader knows: the default, those with dropped frames, and 119.88. */
const AVOIDED_MODES = [0, 7, 8, 18];
const CUSTOM_MODE = 14;

export function rateProperties(fps: number): NewRecord[] {
  const mode = RATES.findIndex((rate, at) => isSameRate(rate, fps) && !AVOIDED_MODES.includes(at));
  return [property('TimeMode', 'enum', int(mode < 0 ? CUSTOM_MODE : mode)), property('CustomFrameRate', 'double', fps)];
}

/** A file has one rate. At the highest, an engine that samples the takes on its frames loses the least. */
export const rateOf = (takes: Sampler[]): number | undefined => highest(takes, ({ fps }) => fps)?.fps;

export function noteOtherRates({ notes }: Remarks, fps: number, takes: Sampler[]): void {
  const others = takes
    .filter((take) => !isSameRate(take.fps, fps))
    .map((take) => `${take.clip.name} (${rounded(take.fps)} fps)`);
  if (others.length > 0)
    notes.push(
      `FBX has one frame rate, here ${rounded(fps)} fps, and some keys of ${listed(others, 3)} lie between its frames; "edit --fps" puts them on frames`,
    );
}
