import { DEPTHS } from './target';
import { sample, texels } from './texture';
import { lerp, mixed, scaled } from './vectors';

// The material's flags. src/node/render/raster-kernel.ts has the same list.
export const FRONT = 1;
export const BACK = 2;
export const MIRRORED = 4;
export const LIT = 8;
export const FACETED = 16;
export const BLENDED = 32;
export const DEPTH_TEST = 64;
export const DEPTH_WRITE = 128;
export const DEPTH_OFFSET = 256;

export let flags = 0;
/** From 0 to 255. */
let leastAlpha: f32 = 0;

export function setMaterial(given: i32, alphaTest: f32): void {
  flags = given;
  leastAlpha = alphaTest * 255;
}

function packed(colour: v128): v128 {
  // Adding 2^23 leaves the rounded value in the low bits, which is cheaper than a conversion.
  const bits = f32x4.add(f32x4.pmin(colour, f32x4.splat(255)), f32x4.splat(8388608));
  return i8x16.shuffle(bits, bits, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12);
}

/** `alpha` is from 0 to 255. */
function blended(under: v128, over: v128, alpha: f32): v128 {
  const share = (min<f32>(alpha, 255) * 128.49) as i32;
  const wide = i16x8.extend_low_i8x16_u(over);
  return i8x16.narrow_i16x8_u(
    mixed(i16x8.extend_low_i8x16_u(under), wide, share),
    mixed(i16x8.extend_high_i8x16_u(under), wide, share),
  );
}

/** Colours the `covered` samples of a pixel, as the fragment shader in src/web/materials.ts does. Stripes run along `diagonal`. */
export function shade(pixel: usize, covered: v128, depths: v128, tint: v128, surface: v128, diagonal: i32): void {
  let colour = texels ? f32x4.mul(tint, inline.always(sample(surface))) : scaled(tint, 255);
  const alpha = f32x4.extract_lane(colour, 3);
  if (alpha < leastAlpha) return;
  if (flags & LIT) {
    colour = scaled(colour, f32x4.extract_lane(surface, 2));
    if (f32x4.extract_lane(surface, 3) < 0)
      colour = lerp(colour, (diagonal & 7) < 5 ? f32x4(242, 26, 26, 255) : f32x4(255, 235, 115, 255), 0.85);
  }
  const before = v128.load(pixel);
  const after = flags & BLENDED ? blended(before, packed(colour), alpha) : packed(colour);
  v128.store(pixel, v128.bitselect(after, before, covered));
  if (flags & DEPTH_WRITE) v128.store(pixel, v128.bitselect(depths, v128.load(pixel, DEPTHS), covered), DEPTHS);
}
