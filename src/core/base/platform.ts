/** Decoded pixels, four bytes each: red, green, blue, alpha. */
export interface Pixels {
  data: Uint8Array;
  width: number;
  height: number;
}

export type ImageFormat = 'png' | 'jpeg' | 'webp';

export interface ImageCodec {
  /** With `size`, the image is stretched to it. */
  decode(bytes: Uint8Array, size?: Pick<Pixels, 'width' | 'height'>): Promise<Pixels>;
  encodePng(pixels: Pixels): Promise<Uint8Array>;
  /** The image with no side longer than `side` pixels. By default a JPEG; a PNG wherever a JPEG would lose its alpha. */
  shrink(bytes: Uint8Array, side: number, format?: ImageFormat): Promise<{ bytes: Uint8Array; mimeType: string }>;
}

/** All that the engine asks of the machine. Paths that it gives back are absolute, with forward slashes. */
export interface Platform {
  cwd(): string;
  /** What is at a path once links are followed; undefined if nothing is. */
  stat(path: string): { realPath: string; size: number; isFile: boolean } | undefined;
  /** The names in a folder. */
  list(folder: string): string[];
  read(path: string): Uint8Array<ArrayBuffer>;
  /** Loads a plugin by its path, or an optional package by its name. */
  importModule(specifier: string): Promise<unknown>;
  /** A faster SHA-256 than the engine’s own, for whole files. In hex. */
  sha256?(bytes: Uint8Array): string;
  /** Has Blender export the .blend that lies, or lay, at `path`. `project` gives the files that it may link. */
  exportBlend?(
    bytes: Uint8Array,
    path: string,
    project: { root: string; folder: string; read(path: string): Uint8Array },
  ): Promise<{ glb: Uint8Array<ArrayBuffer>; warnings: { code: string; message: string }[] }>;
  /** Without it, only PNG and JPEG textures are carried over, as they are. No verdict depends on it. */
  images?: ImageCodec;
}
