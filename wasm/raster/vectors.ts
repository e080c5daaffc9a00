// Three- and four-vectors of f32, one to a v128.

export function dot(a: v128, b: v128): f32 {
  const products = f32x4.mul(a, b);
  return f32x4.extract_lane(products, 0) + f32x4.extract_lane(products, 1) + f32x4.extract_lane(products, 2);
}

export function cross(a: v128, b: v128): v128 {
  const turned = f32x4.sub(
    f32x4.mul(a, f32x4.shuffle(b, b, 1, 2, 0, 3)),
    f32x4.mul(f32x4.shuffle(a, a, 1, 2, 0, 3), b),
  );
  return f32x4.shuffle(turned, turned, 1, 2, 0, 3);
}

export function scaled(vector: v128, factor: f32): v128 {
  return f32x4.mul(vector, f32x4.splat(factor));
}

export function normalized(vector: v128): v128 {
  return scaled(vector, 1 / max<f32>(sqrt(dot(vector, vector)), 1e-30));
}

export function lerp(from: v128, to: v128, share: f32): v128 {
  return f32x4.add(from, scaled(f32x4.sub(to, from), share));
}

/** The same for eight 16-bit lanes, with `share` in 32768ths. */
export function mixed(from: v128, to: v128, share: i32): v128 {
  return i16x8.add(from, i16x8.q15mulr_sat_s(i16x8.sub(to, from), i16x8.splat(share as i16)));
}

/** The sum of three vectors, weighted by the first three lanes of `weights`. */
export function weighted(a: v128, b: v128, c: v128, weights: v128): v128 {
  return f32x4.add(
    f32x4.add(
      f32x4.mul(a, f32x4.shuffle(weights, weights, 0, 0, 0, 0)),
      f32x4.mul(b, f32x4.shuffle(weights, weights, 1, 1, 1, 1)),
    ),
    f32x4.mul(c, f32x4.shuffle(weights, weights, 2, 2, 2, 2)),
  );
}

/** `matrix` is the address of a column-major 4 by 4. */
export function applyToDirection(matrix: usize, direction: v128): v128 {
  return weighted(v128.load(matrix), v128.load(matrix, 16), v128.load(matrix, 32), direction);
}

export function applyToPoint(matrix: usize, point: v128): v128 {
  return f32x4.add(applyToDirection(matrix, point), v128.load(matrix, 48));
}
