import { Vector3 } from 'three';
import { editClips } from '../../src/core/commands/edit/edit-clips.js';
import type { ClipEdits } from '../../src/core/commands/edit/options.js';
import type { EditedClip } from '../../src/core/commands/edit/result.js';
import { writeAsset } from '../../src/core/formats/write.js';
import { type OpenFile, openBytes } from '../../src/core/gate/open.js';
import type { Project } from '../../src/core/gate/project.js';
import type { Role } from '../../src/core/rig/roles.js';
import { type Playback, playback } from './playback.js';

/** A file as it was written, ready to be played or edited again. */
export interface Written {
  glb: Uint8Array<ArrayBuffer>;
  file: OpenFile;
  player: Playback;
  clips: EditedClip[];
}

export async function edited(project: Project, source: OpenFile, edits: ClipEdits = {}): Promise<Written> {
  const { asset, model, clips } = await editClips(project, source, edits);
  const glb = await writeAsset(asset, model);
  return { glb, file: await openBytes(project, glb, asset.path), player: await playback(glb), clips };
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

export function nodeInRole({ character }: OpenFile, role: Role): number {
  return character.model.rig.sourceIndices[character.roles.joints.get(role) ?? -1];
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

/**
 * How the first clip wraps. `gap` is the furthest that a joint ends from its start, in metres. `jolt` is the greatest
 * acceleration of a joint across the wrap over the greatest elsewhere, at 30 fps: up to 1, the wrap does not stand out.
 */
export function wrapOf(player: Playback, file: OpenFile): { gap: number; jolt: number } {
  const { duration } = player.clips[0];
  const steps = Math.round(duration * 30);
  const poses = momentsOf(duration, steps + 1).map((time) => posed(player, 0, time, jointsOf(file)));
  const accelerationAt = (frame: number): number => {
    const [before, after] = [poses[(frame + steps - 1) % steps], poses[(frame + 1) % steps]];
    return Math.max(...poses[frame].map((place, at) => before[at].clone().lerp(after[at], 0.5).distanceTo(place)));
  };
  const [atWrap, ...elsewhere] = Array.from({ length: steps }, (_, frame) => accelerationAt(frame));
  return {
    gap: Math.max(...poses[0].map((place, at) => place.distanceTo(poses[steps][at]))),
    jolt: atWrap / Math.max(...elsewhere),
  };
}
