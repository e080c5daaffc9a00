/** How much of each pixel a shape covers, from 0 to 255, row by row. */
export interface Mask {
  width: number;
  height: number;
  data: Uint8Array;
}

const CHANNELS = 3;

/** An opaque RGB picture, white at first. Colours are 0xRRGGBB, and places are whole pixels from the top left. */
export class Canvas {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.data = new Uint8Array(width * height * CHANNELS).fill(255);
  }

  /** Copies in rows of RGB, each `width` pixels long, from `top` down. */
  put(pixels: Uint8Array, width: number, top: number): void {
    const stride = width * CHANNELS;
    for (let row = 0; row * stride < pixels.length; row++)
      this.data.set(pixels.subarray(row * stride, (row + 1) * stride), (top + row) * this.width * CHANNELS);
  }

  /** What lies outside the picture is cut off. */
  paint({ width, height, data: cover }: Mask, colour: number, left: number, top: number): void {
    const { data } = this;
    for (let y = Math.max(-top, 0); y < Math.min(height, this.height - top); y++)
      for (let x = Math.max(-left, 0); x < Math.min(width, this.width - left); x++) {
        const share = cover[y * width + x];
        const at = ((top + y) * this.width + left + x) * CHANNELS;
        for (let k = 0; share > 0 && k < CHANNELS; k++)
          data[at + k] += Math.round(((((colour >> (16 - 8 * k)) & 255) - data[at + k]) * share) / 255);
      }
  }

  /** A rectangle, with corners rounded to `radius`. */
  fill(colour: number, left: number, top: number, width: number, height: number, radius = 0): void {
    const data = new Uint8Array(width * height).fill(255);
    for (let y = 0; y < radius; y++)
      for (let x = 0; x < radius; x++) {
        const inside = radius + 0.5 - Math.hypot(radius - x - 0.5, radius - y - 0.5);
        for (const row of [y, height - 1 - y])
          for (const column of [x, width - 1 - x]) data[row * width + column] = 255 * Math.min(Math.max(inside, 0), 1);
      }
    this.paint({ width, height, data }, colour, left, top);
  }
}
