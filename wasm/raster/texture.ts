import { mixed } from './vectors';

// An RGBA texture, followed in memory by its mipmaps down to one texel.

const REPEAT = 0;
const MIRROR = 2;

export let texels: usize = 0;
let fullWidth = 0;
let fullHeight = 0;
let wrapAcross = REPEAT;
let wrapDown = REPEAT;
let isPixelArt = false;

// The mipmap of the triangle being drawn.
let level: usize = 0;
let width = 0;
let height = 0;
/** Its width and height in 256ths of a texel. */
let size = f32x4.splat(0);
let isBlocky = false;

/** `at` is 0 for none. Each wrap is 0 to repeat, 1 to clamp or 2 to mirror. `nearest` magnifies without blending. */
export function setTexture(at: usize, columns: i32, rows: i32, wrapS: i32, wrapT: i32, nearest: bool): void {
  texels = at;
  fullWidth = columns;
  fullHeight = rows;
  wrapAcross = wrapS;
  wrapDown = wrapT;
  isPixelArt = nearest;
}

function texelOf(image: usize, index: i32): v128 {
  return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(image + index * 4)));
}

/** Writes the next mipmap of an image straight after it. */
export function halve(image: usize, columns: i32, rows: i32): void {
  let out = image + columns * rows * 4;
  const right = min(columns - 1, 1);
  const below = min(rows - 1, 1) * columns;
  for (let y = 0; y < max(rows >> 1, 1); y++) {
    for (let x = 0; x < max(columns >> 1, 1); x++, out += 4) {
      const at = 2 * (y * columns + x);
      const upper = i32x4.add(texelOf(image, at), texelOf(image, at + right));
      const lower = i32x4.add(texelOf(image, at + below), texelOf(image, at + below + right));
      const mean = i32x4.shr_u(i32x4.add(i32x4.add(upper, lower), i32x4.splat(2)), 2);
      const words = i16x8.narrow_i32x4_u(mean, mean);
      v128.store32_lane(out, i8x16.narrow_i16x8_u(words, words), 0);
    }
  }
}

/** Takes the mipmap nearest to one texel a pixel. `uvPerPixel` is the triangle's area in the texture over its area in pixels. */
export function chooseLevel(uvPerPixel: f32): void {
  level = texels;
  width = fullWidth;
  height = fullHeight;
  while (uvPerPixel * ((width * height) as f32) > 2 && width * height > 1) {
    level += width * height * 4;
    width = max(width >> 1, 1);
    height = max(height >> 1, 1);
  }
  size = f32x4((width * 256) as f32, (height * 256) as f32, 0, 0);
  isBlocky = isPixelArt && level === texels;
}

function wrapped(index: i32, size: i32, wrap: i32): i32 {
  if ((index as u32) < (size as u32)) return index;
  if (wrap === REPEAT) return ((index % size) + size) % size;
  if (wrap !== MIRROR) return index < 0 ? 0 : size - 1;
  const folded = wrapped(index, 2 * size, REPEAT);
  return min(folded, 2 * size - 1 - folded);
}

/** Two texels side by side, as eight 16-bit channels. */
function pairAt(column: i32, row: i32): v128 {
  const line = level + wrapped(row, height, wrapDown) * width * 4;
  const left = v128.load32_zero(line + wrapped(column, width, wrapAcross) * 4);
  return i16x8.extend_low_i8x16_u(v128.load32_lane(line + wrapped(column + 1, width, wrapAcross) * 4, left, 1));
}

/** RGBA from 0 to 255 at the u and v in `uv`'s first lanes, filtered bilinearly in fixed point. */
export function sample(uv: v128): v128 {
  // In 256ths of a texel, from the first texel's centre.
  const place = i32x4.sub(i32x4.trunc_sat_f32x4_s(f32x4.mul(uv, size)), i32x4.splat(isBlocky ? 0 : 128));
  const x = i32x4.extract_lane(place, 0);
  const y = i32x4.extract_lane(place, 1);
  const isInside = ((x >> 8) as u32) < ((width - 1) as u32) && ((y >> 8) as u32) < ((height - 1) as u32);
  const first = level + ((y >> 8) * width + (x >> 8)) * 4;
  const upper = isInside ? v128.load8x8_u(first) : pairAt(x >> 8, y >> 8);
  const lower = isInside ? v128.load8x8_u(first + width * 4) : pairAt(x >> 8, (y >> 8) + 1);
  const fraction = isBlocky ? 0 : 255;
  const pair = mixed(upper, lower, (y & fraction) << 7);
  const colour = mixed(pair, i64x2.shuffle(pair, pair, 1, 0), (x & fraction) << 7);
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(colour));
}
