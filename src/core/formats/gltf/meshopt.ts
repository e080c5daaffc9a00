import { bytesOf } from '../../base/bytes.js';

/** Compresses floats, in elements of `stride` bytes, for EXT_meshopt_compression. It loses nothing. */
export type Compress = (data: Uint8Array, stride: number) => { bytes: Uint8Array; filter?: 'EXPONENTIAL' };

/** The exponential filter holds a signed mantissa of 24 bits, and exponents down to this. */
const [MANTISSA_LIMIT, LEAST_EXPONENT] = [2 ** 23, -100];

/**
 * Floats that all lie on a grid of a power of two, as whole multiples of it in the exponential filter's layout. The
 * codec stores differences byte by byte, and those of whole numbers are the smaller. Undefined if there is no such grid.
 */
function asMultiples(values: Float32Array): Int32Array | undefined {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  let exponent = 0;
  const fits = (): boolean => exponent >= LEAST_EXPONENT && largest / 2 ** exponent < MANTISSA_LIMIT;
  for (const value of values) while (fits() && !Number.isInteger(value / 2 ** exponent)) exponent--;
  if (!fits()) return undefined;
  return Int32Array.from(values, (value) => (exponent << 24) | ((value / 2 ** exponent) & 0xffffff));
}

export async function meshoptCompressor(): Promise<Compress> {
  const { MeshoptEncoder } = await import('meshoptimizer/encoder');
  await MeshoptEncoder.ready;
  return (data, stride) => {
    const multiples = asMultiples(new Float32Array(data.slice().buffer));
    const source = multiples ? bytesOf(multiples) : data;
    const bytes = MeshoptEncoder.encodeGltfBuffer(source, data.length / stride, stride, 'ATTRIBUTES');
    return { bytes, filter: multiples && 'EXPONENTIAL' };
  };
}
