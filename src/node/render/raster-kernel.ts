import bytes from '../../../wasm/built/raster.js';

/** A material's flags, as in wasm/raster/shading.ts. */
export const FLAG = {
  front: 1,
  back: 2,
  mirrored: 4,
  lit: 8,
  faceted: 16,
  blended: 32,
  depthTest: 64,
  depthWrite: 128,
  depthOffset: 256,
};
export const PIXEL_BYTES = 32;
export const TRANSFORMED_VERTEX_BYTES = 80;

/** The functions of wasm/raster, where each is described. */
interface Rasteriser {
  firstFreeByte(): number;
  setTarget(at: number, width: number, height: number): void;
  clear(rgba: number): void;
  resolve(image: number, stride: number): void;
  halve(image: number, width: number, height: number): void;
  setTexture(at: number, width?: number, height?: number, wrapS?: number, wrapT?: number, nearest?: boolean): void;
  setMaterial(flags: number, alphaTest: number): void;
  transform(mesh: number, count: number, bones: number, uniforms: number, out: number): void;
  drawTriangles(vertices: number, indices: number, count: number): void;
  drawLines(vertices: number, indices: number, count: number): void;
}

const PAGE = 65_536;

/** The rasteriser and its memory, which is handed out in order and taken back all at once. */
export class RasterKernel {
  readonly run: Rasteriser;
  readonly #memory = new WebAssembly.Memory({ initial: 256 });
  readonly #scratch = new Map<string, { at: number; size: number }>();
  #free = 0;

  constructor() {
    const instance = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory: this.#memory } });
    this.run = instance.exports as unknown as Rasteriser;
    this.reset();
  }

  reset(): void {
    this.#free = this.run.firstFreeByte();
    this.#scratch.clear();
  }

  /** Returns the address of `size` bytes. It may grow the memory, after which earlier views of it are void. */
  allocate(size: number): number {
    const at = Math.ceil(this.#free / 16) * 16;
    this.#free = at + size;
    const lacking = this.#free - this.#memory.buffer.byteLength;
    if (lacking > 0) this.#memory.grow(Math.ceil(lacking / PAGE));
    return at;
  }

  /** The same place for each use of `name`, for as long as it is large enough. */
  scratch(name: string, size: number): number {
    const held = this.#scratch.get(name);
    if (held && held.size >= size) return held.at;
    const at = this.allocate(size);
    this.#scratch.set(name, { at, size });
    return at;
  }

  floats(at: number, count: number): Float32Array {
    return new Float32Array(this.#memory.buffer, at, count);
  }

  integers(at: number, count: number): Uint32Array {
    return new Uint32Array(this.#memory.buffer, at, count);
  }

  channels(at: number, count: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, at, count);
  }
}
