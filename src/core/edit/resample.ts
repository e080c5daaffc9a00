import { resample } from '@gltf-transform/functions';
import type { Clip } from '../formats/clip.js';
import { floats } from '../formats/gltf/accessors.js';
import { createAccessor, createDocument } from '../formats/gltf/build.js';

/** glTF-Transform's `resample` on one clip. Its tolerance is per component and bounds nothing in world space. */
export async function resampleClip(clip: Clip, tolerance: number): Promise<Clip> {
  const document = createDocument();
  const animation = document.createAnimation();

  const dense = clip.tracks.filter(({ times, interpolation }) => times.length > 2 && interpolation !== 'CUBICSPLINE');
  for (const { path, times, values, size, interpolation } of dense) {
    const sampler = document
      .createAnimationSampler()
      .setInput(createAccessor(document, 'SCALAR', times as Float32Array<ArrayBuffer>))
      .setOutput(
        createAccessor(
          document,
          path === 'weights' ? 'SCALAR' : size === 4 ? 'VEC4' : 'VEC3',
          values as Float32Array<ArrayBuffer>,
        ),
      )
      .setInterpolation(interpolation);
    animation.addSampler(sampler).addChannel(document.createAnimationChannel().setTargetPath(path).setSampler(sampler));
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
