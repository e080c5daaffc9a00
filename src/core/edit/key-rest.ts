import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { bodyOf } from '../rig/body.js';
import { heldTrack, replaceTracks, restValue } from './keys.js';

/** Keys at rest what the clip leaves unkeyed: each body joint's rotation, and whatever the file's other clips key. */
export function keyRest({ character, motion }: SampledClip): Clip {
  const { rig, clips, parts } = character.model;
  const { joints, hips } = bodyOf(character);
  const wanted = [
    ...clips.flatMap(({ tracks }) => tracks),
    ...joints.map((node) => ({ node, path: 'rotation' as const })),
    ...(hips < 0 ? [] : [{ node: hips, path: 'translation' as const }]),
  ];
  const lacking = new Map(
    wanted.flatMap((own) => (motion.channel(own.node, own.path) ? [] : [[`${own.node} ${own.path}`, own]])),
  );
  const { times, firstKeyed } = motion.timeline;
  const ends = Float32Array.from(new Set([times[firstKeyed], motion.clip.duration]));
  const tracks = [...lacking.values()].flatMap(({ node, path }) => {
    const part = parts.find((own) => own.node === node);
    const rest =
      path === 'weights' ? (part?.morphs ?? []).map((_, at) => part?.restWeights[at] ?? 0) : restValue(rig, node, path);
    return rest.length > 0 ? heldTrack(node, path, rest, ends) : [];
  });
  return replaceTracks(motion.clip, tracks);
}
