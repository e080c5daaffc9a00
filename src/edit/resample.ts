import { resample } from '@gltf-transform/functions';
import { floats } from '../formats/gltf/accessors.js';
import { addChannel, createAccessor, createDocument } from '../formats/gltf/build.js';
import type { Clip } from '../motion/model.js';

/** glTF-Transform's `resample` on one clip. Its tolerance is per component and bounds nothing in world space. */
export async function resampleClip(clip: Clip, tolerance: number): Promise<Clip> {
  const document = createDocument();
  const animation = document.createAnimation();
  const node = document.createNode();
  const dense = clip.tracks.filter(({ times, interpolation }) => times.length > 2 && interpolation !== 'CUBICSPLINE');
  for (const { path, times, values, interpolation } of dense) {
    addChannel(
      document,
      animation,
      node,
      path,
      createAccessor(document, 'SCALAR', times as Float32Array<ArrayBuffer>),
      values as Float32Array<ArrayBuffer>,
      interpolation,
    );
  }
  await document.transform(resample({ tolerance, cleanup: false }));
  const samplers = animation.listSamplers();
  const tracks = clip.tracks.map((track) => {
    const sampler = samplers[dense.indexOf(track)];
    const [input, output] = [sampler?.getInput(), sampler?.getOutput()];
    return input && output ? { ...track, times: floats(input), values: floats(output) } : track;
  });
  return { ...clip, tracks };
}
