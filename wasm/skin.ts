// AssemblyScript. The caller lays out the memory, and every argument but the counts is a byte offset into it.

/**
 * The least coordinate, along one world axis, of `count` skinned vertices.
 * `rows` holds that axis's row of each bone's matrix as four f64; each vertex has `width` bones and weights.
 */
export function least(rows: usize, positions: usize, bones: usize, weights: usize, count: i32, width: i32): f64 {
  let result = f64.POSITIVE_INFINITY;
  let influence: usize = 0;
  for (let vertex = 0; vertex < count; vertex++) {
    // The weighted row, as (x, y) and (z, translation). In f64, so that a character far from the origin loses nothing.
    let xy = f64x2.splat(0);
    let zw = f64x2.splat(0);
    for (let k = 0; k < width; k++, influence += 4) {
      const weight = load<f32>(weights + influence);
      if (weight === 0) continue;
      const row = rows + ((load<u32>(bones + influence) as usize) << 5);
      const share = f64x2.splat(weight as f64);
      xy = f64x2.add(xy, f64x2.mul(share, v128.load(row)));
      zw = f64x2.add(zw, f64x2.mul(share, v128.load(row, 16)));
    }
    const at = positions + (vertex as usize) * 12;
    const sum = f64x2.add(
      f64x2.mul(xy, f64x2.promote_low_f32x4(v128.load64_zero(at))),
      f64x2.mul(zw, f64x2.replace_lane(f64x2.splat(1), 0, load<f32>(at, 8) as f64)),
    );
    const value = f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
    if (value < result) result = value;
  }
  return result;
}
