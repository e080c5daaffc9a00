import { type Layer, type Property, sampleLayers } from '../../../formats/fbx/layers.js';
import type { Curve } from '../curves.js';

// A take may have keys outside its stated range, which a clip lacks, and which an engine's import settings can still cut.

/** A property's values at moments before and after a take's range, in seconds from its start. */
export interface Outside {
  seconds: number[];
  parts: Float64Array[];
}

/** Between two keys. Further apart than so many frames, they are followed more coarsely. */
const MOST_STEPS = 256;

/** On its keys and on the frames between them. Undefined if it only holds the values of the range's ends. */
export function outsideOf(
  { layers, span: [begin, end] }: { layers: Layer[]; span: [number, number] },
  property: Property,
  fps: number,
): Outside | undefined {
  const isOutside = (time: number): boolean => time < begin - 0.5 / fps || time > end + 0.5 / fps;
  const keyed = layers
    .flatMap(({ drivers }) => drivers.get(property.target) ?? [])
    .flatMap(({ kind, curves }) => (kind === property.kind ? curves : []))
    .flatMap((curve) => Array.from(curve?.keys().times ?? []).filter(isOutside));
  if (keyed.length === 0) return undefined;
  const times = [...new Set([...keyed, begin, end])]
    .sort((a, b) => a - b)
    .flatMap((time, at, all) => {
      const gap = (all[at + 1] ?? time) - time;
      const steps = Math.min(Math.max(Math.round(gap * fps), 1), MOST_STEPS);
      return Array.from({ length: steps }, (_, step) => time + (gap * step) / steps);
    })
    .filter(isOutside);
  const [parts = [], ends = []] = [times, [begin, end]].map((own) => sampleLayers(layers, property, own));
  const changes = parts.some((values, k) =>
    values.some((value, at) => Math.abs(value - ends[k][Number(times[at] > end)]) > 1e-4),
  );
  return changes ? { seconds: times.map((time) => time - begin), parts } : undefined;
}

/** Curves over a take's range, with what lay outside it around them. That lasts `stretch` times as long as it did. */
export function extended(curves: Curve[], { seconds, parts }: Outside, stretch: number): Curve[] {
  const before = seconds.filter((second) => second < 0).length;
  const around = <Item>(outer: Item[], inner: Item[]): Item[] => [
    ...outer.slice(0, before),
    ...inner,
    ...outer.slice(before),
  ];
  const lines = seconds.map((): Curve['spans'][number] => 'linear');
  return curves.map((curve, k) => ({
    seconds: around(
      seconds.map((second) => second * stretch),
      curve.seconds,
    ),
    values: around([...parts[k]], curve.values),
    spans: around(lines, curve.spans),
  }));
}
