import { BACK, DEPTH_OFFSET, DEPTH_TEST, FACETED, FRONT, flags, MIRRORED, shade } from './shading';
import { DEPTHS, height, PIXEL_BYTES, pixels, width } from './target';
import { chooseLevel, texels } from './texture';
import { cross, dot, normalized, scaled, weighted } from './vectors';
import { light, SCREEN, SURFACE, TINT, VIEW } from './vertices';

/** Where a pixel's four samples lie in it: the usual rotated grid. */
const SAMPLE_X = f32x4(0.375, 0.875, 0.125, 0.625);
const SAMPLE_Y = f32x4(0.125, 0.375, 0.625, 0.875);
const ZERO = f32x4(0, 0, 0, 0);

/** One number of each of three vertices. The fourth lane repeats the third, so that it changes no least or most. */
function gather(a: usize, b: usize, c: usize): v128 {
  return f32x4(load<f32>(a), load<f32>(b), load<f32>(c), load<f32>(c));
}

function leastLane(lanes: v128): f32 {
  const pairs = f32x4.pmin(lanes, f32x4.shuffle(lanes, lanes, 1, 0, 3, 2));
  return f32x4.extract_lane(f32x4.pmin(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 0, 1)), 0);
}

function mostLane(lanes: v128): f32 {
  return -leastLane(f32x4.neg(lanes));
}

/** Twice the signed area of three points whose x and y are at these addresses. */
function areaOf(a: usize, b: usize, c: usize): f32 {
  const x = load<f32>(a);
  const y = load<f32>(a, 4);
  return (load<f32>(b) - x) * (load<f32>(c, 4) - y) - (load<f32>(b, 4) - y) * (load<f32>(c) - x);
}

function facetLight(a: usize, b: usize, c: usize): f32 {
  const corner = v128.load(a, VIEW);
  return light(normalized(cross(f32x4.sub(v128.load(c, VIEW), corner), f32x4.sub(v128.load(b, VIEW), corner))));
}

/** A vertex's surface, with the light of the side that is seen. */
function surfaceOf(vertex: usize, isFront: bool, facet: f32): v128 {
  const surface = v128.load(vertex, SURFACE);
  if (flags & FACETED) return f32x4.replace_lane(surface, 2, facet);
  return isFront ? surface : f32x4.replace_lane(surface, 2, load<f32>(vertex, VIEW + 12));
}

/** One edge function at a pixel's four samples. */
function atSamples(atCorner: f32, perX: f32, perY: f32): v128 {
  // A sample exactly on an edge belongs to the triangle whose top or left edge it is.
  const bias: f32 = perX > 0 || (perX === 0 && perY > 0) ? 1 / 512 : 0;
  return f32x4.add(f32x4.splat(atCorner + bias), f32x4.add(scaled(SAMPLE_X, perX), scaled(SAMPLE_Y, perY)));
}

/** Draws three transformed vertices that are all beyond the near plane. */
export function drawTriangle(a: usize, b: usize, c: usize): void {
  const area = areaOf(a + SCREEN, b + SCREEN, c + SCREEN);
  if (!(abs(area) > 0 && abs(area) < Infinity)) return;
  const isFront = area < 0 !== ((flags & MIRRORED) !== 0);
  if (!(flags & (isFront ? FRONT : BACK))) return;
  if (area > 0) fill(a, b, c, area, isFront);
  else fill(a, c, b, -area, isFront);
}

/** Walks the triangle's box by edge functions (Pineda 1988). Each is 0 on one edge and `area` at the vertex opposite. */
function fill(a: usize, b: usize, c: usize, area: f32, isFront: bool): void {
  const xs = gather(a + SCREEN, b + SCREEN, c + SCREEN);
  const ys = gather(a + SCREEN + 4, b + SCREEN + 4, c + SCREEN + 4);
  const left = max(floor(leastLane(xs)) as i32, 0);
  const top = max(floor(leastLane(ys)) as i32, 0);
  const right = min(ceil(mostLane(xs)) as i32, width);
  const bottom = min(ceil(mostLane(ys)) as i32, height);
  if (left >= right || top >= bottom) return;

  const nextX = f32x4.shuffle(xs, xs, 1, 2, 0, 0);
  const nextY = f32x4.shuffle(ys, ys, 1, 2, 0, 0);
  const perX = f32x4.sub(nextY, f32x4.shuffle(ys, ys, 2, 0, 1, 1));
  const perY = f32x4.sub(f32x4.shuffle(xs, xs, 2, 0, 1, 1), nextX);
  const atCorner = f32x4.add(
    f32x4.mul(perX, f32x4.sub(f32x4.splat(left as f32), nextX)),
    f32x4.mul(perY, f32x4.sub(f32x4.splat(top as f32), nextY)),
  );
  const edge0 = atSamples(f32x4.extract_lane(atCorner, 0), f32x4.extract_lane(perX, 0), f32x4.extract_lane(perY, 0));
  const edge1 = atSamples(f32x4.extract_lane(atCorner, 1), f32x4.extract_lane(perX, 1), f32x4.extract_lane(perY, 1));
  const edge2 = atSamples(f32x4.extract_lane(atCorner, 2), f32x4.extract_lane(perX, 2), f32x4.extract_lane(perY, 2));
  const atCentre = f32x4.add(atCorner, scaled(f32x4.add(perX, perY), 0.5));
  const atBestCorner = f32x4.add(atCorner, f32x4.add(f32x4.pmax(perX, ZERO), f32x4.pmax(perY, ZERO)));

  // Depths are taken from the first vertex's, since they differ only in their last digits.
  let depth = load<f32>(a, SCREEN + 8);
  const rises = scaled(f32x4.sub(gather(a + SCREEN + 8, b + SCREEN + 8, c + SCREEN + 8), f32x4.splat(depth)), 1 / area);
  if (flags & DEPTH_OFFSET) depth += max(abs(dot(rises, perX)), abs(dot(rises, perY))) + 1e-6;

  const inverseWs = gather(a + SCREEN + 12, b + SCREEN + 12, c + SCREEN + 12);
  const facet = flags & FACETED ? facetLight(a, b, c) : 0;
  const surfaceA = surfaceOf(a, isFront, facet);
  const surfaceB = surfaceOf(b, isFront, facet);
  const surfaceC = surfaceOf(c, isFront, facet);
  if (texels) chooseLevel(abs(areaOf(a + SURFACE, b + SURFACE, c + SURFACE)) / area);

  // Where each edge crosses a row, in pixels from the box's left.
  const inverse = f32x4.div(f32x4.splat(-1), perX);
  const opens = f32x4.gt(perX, ZERO);
  const closes = f32x4.lt(perX, ZERO);
  const last = f32x4.splat((right - left - 1) as f32);

  let down = ZERO;
  for (let y = top; y < bottom; y++, down = f32x4.add(down, perY)) {
    const crossings = f32x4.mul(f32x4.add(atBestCorner, down), inverse);
    const from = ceil(mostLane(f32x4.pmax(ZERO, v128.and(crossings, opens))));
    const to = leastLane(f32x4.pmin(last, v128.bitselect(crossings, last, closes)));
    let moved = f32x4.add(down, scaled(perX, from));
    let pixel = pixels + (y * width + left + (from as i32)) * PIXEL_BYTES;
    for (let x = from; x <= to; x++, pixel += PIXEL_BYTES, moved = f32x4.add(moved, perX)) {
      const inside0 = f32x4.add(edge0, f32x4.shuffle(moved, moved, 0, 0, 0, 0));
      const inside1 = f32x4.add(edge1, f32x4.shuffle(moved, moved, 1, 1, 1, 1));
      const inside2 = f32x4.add(edge2, f32x4.shuffle(moved, moved, 2, 2, 2, 2));
      let covered = f32x4.gt(f32x4.pmin(f32x4.pmin(inside0, inside1), inside2), ZERO);
      const depths = f32x4.add(f32x4.splat(depth), weighted(inside0, inside1, inside2, rises));
      if (flags & DEPTH_TEST) covered = v128.and(covered, f32x4.le(depths, v128.load(pixel, DEPTHS)));
      if (!v128.any_true(covered)) continue;

      // Held inside the triangle, so that an edge pixel takes no colour from the texture's next island.
      const shares = f32x4.mul(f32x4.pmax(f32x4.add(atCentre, moved), ZERO), inverseWs);
      const weights = scaled(shares, 1 / dot(shares, f32x4.splat(1)));
      const tint = weighted(v128.load(a, TINT), v128.load(b, TINT), v128.load(c, TINT), weights);
      const surface = weighted(surfaceA, surfaceB, surfaceC, weights);
      inline.always(shade(pixel, covered, depths, tint, surface, left + (x as i32) - y));
    }
  }
}
