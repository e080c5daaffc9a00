// AssemblyScript. The caller lays out the memory, and every `usize` argument is a byte offset into it.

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

/** Three rows of four f64. */
const MATRIX: usize = 96;
/** A bone is its node's number and its place among the matrices, as f64, and then its inverse bind matrix. */
const BONE: usize = 16 + MATRIX;

/** Writes the mesh-to-world matrix of each of `count` bones into `matrices`. */
export function poseBones(world: usize, bones: usize, count: i32, matrices: usize): void {
  for (let bone = bones; bone < bones + count * BONE; bone += BONE) {
    const node = world + (load<f64>(bone) as usize) * MATRIX;
    const out = matrices + (load<f64>(bone, 8) as usize) * MATRIX;
    for (let row: usize = 0; row < MATRIX; row += 32) {
      const x = v128.load64_splat(node + row);
      const y = v128.load64_splat(node + row, 8);
      const z = v128.load64_splat(node + row, 16);
      const translation = f64x2.replace_lane(f64x2.splat(0), 1, load<f64>(node + row, 24));
      v128.store(out + row, combined(bone + 16, x, y, z));
      v128.store(out + row, f64x2.add(combined(bone + 32, x, y, z), translation), 16);
    }
  }
}

/** Two columns of a matrix's three rows, weighted and summed. */
function combined(columns: usize, x: v128, y: v128, z: v128): v128 {
  const upper = f64x2.add(f64x2.mul(x, v128.load(columns)), f64x2.mul(y, v128.load(columns, 32)));
  return f64x2.add(upper, f64x2.mul(z, v128.load(columns, 64)));
}

function total(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

// A pair of bones, in f64: their places; the centre of its box as (x, y, z, 1) and its half sizes as (x, y, z, 0); and the worst so far.
const CENTRE: usize = 16;
const HALF: usize = 48;
const APART: usize = 80;
const APART_FRAME: usize = 88;
const TRACE: usize = 96;
const PAIR: usize = 112;

/**
 * Keeps the worst that the bones' `matrices` do to each of `count` pairs: how far apart its two bones carry a corner of
 * its box, and the trace of the rotation between them with their scales taken out, which is 1 + 2 cos(angle).
 */
export function screenPairs(matrices: usize, pairs: usize, count: i32, frame: f64): void {
  for (let pair = pairs; pair < pairs + count * PAIR; pair += PAIR) {
    const first = matrices + (load<f64>(pair) as usize) * MATRIX;
    const second = matrices + (load<f64>(pair, 8) as usize) * MATRIX;
    let squared: f64 = 0;
    let product = f64x2.splat(0);
    let firstNorm = f64x2.splat(0);
    let secondNorm = f64x2.splat(0);
    for (let row: usize = 0; row < MATRIX; row += 32) {
      const a = v128.load(first + row);
      const b = v128.load(second + row);
      const xy = f64x2.sub(a, b);
      const zw = f64x2.sub(v128.load(first + row, 16), v128.load(second + row, 16));
      const centre = f64x2.add(f64x2.mul(xy, v128.load(pair, CENTRE)), f64x2.mul(zw, v128.load(pair, CENTRE + 16)));
      const spread = f64x2.add(
        f64x2.mul(f64x2.abs(xy), v128.load(pair, HALF)),
        f64x2.mul(f64x2.abs(zw), v128.load(pair, HALF + 16)),
      );
      const reach = abs(total(centre)) + total(spread);
      squared += reach * reach;

      const az = v128.load64_zero(first + row, 16);
      const bz = v128.load64_zero(second + row, 16);
      product = f64x2.add(product, f64x2.add(f64x2.mul(a, b), f64x2.mul(az, bz)));
      firstNorm = f64x2.add(firstNorm, f64x2.add(f64x2.mul(a, a), f64x2.mul(az, az)));
      secondNorm = f64x2.add(secondNorm, f64x2.add(f64x2.mul(b, b), f64x2.mul(bz, bz)));
    }
    if (sqrt(squared) > load<f64>(pair, APART)) {
      store<f64>(pair, sqrt(squared), APART);
      store<f64>(pair, frame, APART_FRAME);
    }
    const trace = (3 * total(product)) / sqrt(total(firstNorm) * total(secondNorm));
    if (trace < load<f64>(pair, TRACE)) store<f64>(pair, trace, TRACE);
  }
}
