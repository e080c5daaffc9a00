import type { ImageCodec, Pixels } from '../../base/platform.js';

/** An image in a format that glTF allows. */
export interface Image {
  name: string;
  bytes: Uint8Array;
  mimeType: 'image/png' | 'image/jpeg';
}

/** Pixels along a side. A TGA's header gives the size that its decoder will allocate. */
const LARGEST_TGA = 16384;

function required(codec?: ImageCodec): ImageCodec {
  if (!codec) throw new Error('images cannot be converted here');
  return codec;
}

async function asPng(name: string, pixels: Pixels, codec?: ImageCodec): Promise<Image> {
  return { name, bytes: await required(codec).encodePng(pixels), mimeType: 'image/png' };
}

export async function toGltfImage(name: string, bytes: Uint8Array, codec?: ImageCodec): Promise<Image> {
  if (bytes[0] === 0x89 && bytes[1] === 0x50) return { name, bytes, mimeType: 'image/png' };
  if (bytes[0] === 0xff && bytes[1] === 0xd8) return { name, bytes, mimeType: 'image/jpeg' };
  // TGA has no signature, and few codecs read it.
  if (!/\.tga$/i.test(name)) return asPng(name, await required(codec).decode(bytes), codec);
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (header.getUint16(12, true) * header.getUint16(14, true) > LARGEST_TGA ** 2)
    throw new Error(`it is over ${LARGEST_TGA} pixels square`);
  const { TGALoader } = await import('three/addons/loaders/TGALoader.js');
  return asPng(name, new TGALoader().parse(new Uint8Array(bytes).buffer) as Pixels, codec);
}

/** Rec. 709 luma of the pixel that starts at byte `at`. */
function greyAt({ data }: Pixels, at: number): number {
  return Math.round(0.2126 * data[at] + 0.7152 * data[at + 1] + 0.0722 * data[at + 2]);
}

/** glTF keeps roughness in green and metalness in blue of one image. */
export async function packMetalRough(
  { metal, rough }: { metal?: Image; rough?: Image },
  isGloss: boolean,
  codec?: ImageCodec,
): Promise<Image | undefined> {
  const lead = rough ?? metal;
  if (!lead) return undefined;
  const pixels = await required(codec).decode(lead.bytes);
  const metalness = metal && (metal === lead ? pixels : await required(codec).decode(metal.bytes, pixels));
  const data = new Uint8Array(pixels.data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) {
    if (rough) data[at + 1] = isGloss ? 255 - greyAt(pixels, at) : greyAt(pixels, at);
    if (metalness) data[at + 2] = greyAt(metalness, at);
  }
  return asPng(`${lead.name} (packed)`, { ...pixels, data }, codec);
}

/** glTF keeps opacity in the base colour's alpha. A mask with alpha of its own is read by that, any other by its grey. */
export async function packOpacity(colour: Image | undefined, mask: Image, codec?: ImageCodec): Promise<Image> {
  if (colour === mask) return mask;
  const base = colour && (await required(codec).decode(colour.bytes));
  const opacity = await required(codec).decode(mask.bytes, base);
  const hasAlpha = opacity.data.some((value, at) => at % 4 === 3 && value < 255);
  const data = base?.data ?? new Uint8Array(opacity.data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) data[at + 3] = hasAlpha ? opacity.data[at + 3] : greyAt(opacity, at);
  return asPng(`${(colour ?? mask).name} (with opacity)`, { ...opacity, data }, codec);
}
