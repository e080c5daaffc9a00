import { Vector3 } from 'three';
import { writeAsset } from '../../src/core/formats/write.js';
import { type OpenFile, openBytes } from '../../src/core/judge/open.js';
import type { Project } from '../../src/core/judge/project.js';
import { editClips } from '../../src/core/operations/edit-clips.js';
import type { ClipEdits } from '../../src/core/operations/edit-options.js';
import { type Playback, playback } from './playback.js';

/** A file as it was written, ready to be played or edited again. */
export interface Written {
  glb: Uint8Array<ArrayBuffer>;
  file: OpenFile;
  player: Playback;
}

export async function edited(project: Project, source: OpenFile, edits: ClipEdits = {}): Promise<Written> {
  const { asset, model } = await editClips(project, source, edits);
  const glb = await writeAsset(asset, model);
  return { glb, file: await openBytes(project, glb, asset.path), player: await playback(glb) };
}

/** The world positions of glTF nodes at a time, as three.js plays a clip. */
export function posed(player: Playback, clip: number, time: number, nodes: number[]): Vector3[] {
  player.seek(clip, time);
  return nodes.map((node) => player.position(node));
}

/** The glTF indices of a file's joints. No edit changes them. */
export function jointsOf({ model: { rig } }: OpenFile): number[] {
  return rig.joints.map((node) => rig.sourceIndices[node]);
}

/** Moments spread over a clip: both ends, and others that fall between frames. */
export function momentsOf(duration: number, count = 24): number[] {
  return Array.from({ length: count }, (_, at) => (duration * at) / (count - 1));
}

/** The furthest that a node of `result` is from where `source` has it `delay` seconds later, in metres. */
export function furthestApart(source: Playback, result: Playback, clip: number, nodes: number[], delay = 0): number {
  const gaps = momentsOf(result.clips[clip].duration).flatMap((time) => {
    const expected = posed(source, clip, time + delay, nodes);
    return posed(result, clip, time, nodes).map((place, at) => place.distanceTo(expected[at]));
  });
  return Math.max(...gaps);
}

/** The furthest that a node of `result` is from the image, in a mirror across `normal`, of its twin in `source`. */
export function furthestFromImage(
  source: Playback,
  result: Playback,
  clip: number,
  twins: [number, number][],
  normal = new Vector3(1, 0, 0),
): number {
  const both = [...twins, ...twins.map(([left, right]) => [right, left])];
  const [own, others] = [0, 1].map((side) => both.map((pair) => pair[side]));
  const gaps = momentsOf(result.clips[clip].duration).flatMap((time) => {
    const images = posed(source, clip, time, others).map((place) => place.reflect(normal));
    return posed(result, clip, time, own).map((place, at) => place.distanceTo(images[at]));
  });
  return Math.max(...gaps);
}
