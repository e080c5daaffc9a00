// The picture being drawn. Each pixel has four RGBA samples, and then their four depths.

export const PIXEL_BYTES: usize = 32;
export const DEPTHS: usize = 16;

export let pixels: usize = 0;
export let width = 0;
export let height = 0;

export function setTarget(at: usize, columns: i32, rows: i32): void {
  pixels = at;
  width = columns;
  height = rows;
}

export function clear(rgba: u32): void {
  const end = pixels + width * height * PIXEL_BYTES;
  for (let pixel = pixels; pixel < end; pixel += PIXEL_BYTES) {
    v128.store(pixel, i32x4.splat(rgba));
    v128.store(pixel, f32x4.splat(1), DEPTHS);
  }
}

/** Averages each pixel's samples into an RGB image whose rows are `stride` bytes apart. */
export function resolve(image: usize, stride: usize): void {
  let pixel = pixels;
  for (let y = 0; y < height; y++) {
    const row = image + y * stride;
    for (let x = 0; x < width; x++, pixel += PIXEL_BYTES) {
      const samples = v128.load(pixel);
      const pairs = i8x16.avgr_u(samples, i64x2.shuffle(samples, samples, 1, 0));
      const mean = i8x16.avgr_u(pairs, i32x4.shuffle(pairs, pairs, 1, 0, 3, 2));
      v128.store16_lane(row + x * 3, mean, 0);
      v128.store8_lane(row + x * 3 + 2, mean, 2);
    }
  }
}
