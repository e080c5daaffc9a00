/** The value below which `share` of the values lie. NaN for none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const rank = Math.round((values.length - 1) * share);
  const copy = new Float64Array(values);
  return (copy.includes(Number.NaN) ? copy.sort() : select(copy, rank))[rank] ?? Number.NaN;
}

/** Reorders `values` so that the one of that rank is in its place, by Hoare's selection, in linear time. */
function select(values: Float64Array, rank: number): Float64Array {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const pivot = values[(low + high) >> 1];
    let up = low;
    let down = high;
    while (up <= down) {
      while (values[up] < pivot) up++;
      while (values[down] > pivot) down--;
      if (up > down) break;
      const swapped = values[up];
      values[up++] = values[down];
      values[down--] = swapped;
    }
    if (rank <= down) high = down;
    else if (rank >= up) low = up;
    else break;
  }
  return values;
}

/** Six digits are all that float32 keys hold, and they keep reports the same from machine to machine. */
export function tidy(value: number): number;
export function tidy(value: number | undefined): number | undefined;
export function tidy(value: number | undefined): number | undefined {
  return value !== undefined && Number.isFinite(value) ? Number(value.toPrecision(6)) + 0 : undefined;
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

/** The first item with the highest score. */
export function highest<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let top = -Infinity;
  for (const item of items) {
    const value = score(item);
    if (value > top) {
      best = item;
      top = value;
    }
  }
  return best;
}

/** First and last frame, inclusive. */
export type FrameRange = [from: number, to: number];

/** The runs of frames on which `test` holds. */
export function rangesWhere(frames: number, test: (frame: number) => boolean): FrameRange[] {
  const ranges: FrameRange[] = [];
  for (let frame = 0; frame < frames; frame++) {
    if (!test(frame)) continue;
    const open = ranges.at(-1);
    if (open?.[1] === frame - 1) open[1] = frame;
    else ranges.push([frame, frame]);
  }
  return ranges;
}

export function rangesOf(frames: Iterable<number>): FrameRange[] {
  const set = new Set(frames);
  return rangesWhere((highest(set, (frame) => frame) ?? -1) + 1, (frame) => set.has(frame));
}

/** The share of frames on which `test` holds. */
export function shareWhere(frames: number, test: (frame: number) => boolean): number {
  let count = 0;
  for (let frame = 0; frame < frames; frame++) if (test(frame)) count++;
  return count / (frames || 1);
}

/** Distance between two frames of an xyz series. */
export function distanceBetween(path: Float32Array | Float64Array, a: number, b: number): number {
  return Math.sqrt(
    (path[a * 3] - path[b * 3]) ** 2 +
      (path[a * 3 + 1] - path[b * 3 + 1]) ** 2 +
      (path[a * 3 + 2] - path[b * 3 + 2]) ** 2,
  );
}

/** How far `value` is on the way from `from` to `to`, from 0 to 1. */
export function between(value: number, from: number, to: number): number {
  return Math.min(Math.max((value - from) / (to - from), 0), 1);
}
