import { type FBXBlendShapeChannelData as Channel, extractBlendShapes, type FBXObjectMap } from './babylon/index.js';
import { sampleLayers } from './layers.js';
import { numbersOf } from './records.js';
import type { Take } from './takes.js';

// A blend-shape channel with in-betweens becomes one glTF morph target per shape, cross-faded by their weights.

export function readBlendShapes(graph: FBXObjectMap): { geometryId: number; channels: Channel[] }[] {
  const blendShapes = extractBlendShapes(graph);
  for (const channel of blendShapes.flatMap(({ channels }) => channels)) {
    // Blender writes the resting percentage as a record and not as the property that Babylon reads.
    channel.deformPercent ||= numbersOf(graph.objects.get(channel.id), 'DeformPercent')[0] || 0;
  }
  return blendShapes;
}

/** The channel percentage at which each of its shapes is fully on. */
export function stops(channel: Channel): number[] {
  return channel.fullWeights ?? [100];
}

export function targetNames(channels: Channel[]): string[] {
  return channels.flatMap((channel) =>
    stops(channel).map((stop, at, all) =>
      at === all.length - 1 ? channel.name : `${channel.name}_${Math.round(stop)}`,
    ),
  );
}

/** Blends the two stops around `percent`, the base mesh being a stop at 0; past the ends the outer pair extrapolates. */
function shapeWeights(channel: Channel, percent: number): number[] {
  const points = [{ stop: 0, shape: -1 }, ...stops(channel).map((stop, shape) => ({ stop, shape }))].sort(
    (a, b) => a.stop - b.stop,
  );
  let upper = 1;
  while (upper < points.length - 1 && points[upper].stop < percent) upper++;
  const [from, to] = [points[upper - 1], points[upper]];
  const share = to.stop === from.stop ? 0 : (percent - from.stop) / (to.stop - from.stop);
  return channel.shapes.map((_, shape) => (shape === to.shape ? share : shape === from.shape ? 1 - share : 0));
}

export function restWeights(channels: Channel[]): number[] {
  return channels.flatMap((channel) => shapeWeights(channel, channel.deformPercent));
}

/** Every target's weight on every frame, or undefined if the take drives none of them. */
export function bakeWeights(channels: Channel[], { layers, fileTimes }: Take): Float32Array<ArrayBuffer> | undefined {
  const percents = channels.map(
    ({ id, deformPercent }) =>
      sampleLayers(layers, { target: id, kind: 'other', rest: [deformPercent] }, fileTimes)?.[0],
  );
  if (percents.every((own) => !own)) return undefined;
  const weights = fileTimes.flatMap((_, frame) =>
    channels.flatMap((channel, at) => shapeWeights(channel, percents[at]?.[frame] ?? channel.deformPercent)),
  );
  return Float32Array.from(weights);
}
