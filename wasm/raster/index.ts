// AssemblyScript. A rasteriser for small pictures of small triangles, where an emulated GPU spends most of its time on
// set-up. A pixel's four samples are the lanes of one vector: coverage and depth are tested for each sample, and colour is
// shaded once, as in multisampling. The caller lays out the memory, from `firstFreeByte` on.

export { drawLines, drawTriangles } from './primitives';
export { setMaterial } from './shading';
export { clear, resolve, setTarget } from './target';
export { halve, setTexture } from './texture';
export { transform } from './vertices';

export function firstFreeByte(): usize {
  return __heap_base;
}
