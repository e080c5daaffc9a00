import type { Node, vec3 } from '@gltf-transform/core';
import { parse } from 'pathe';
import { DEGREES, Quaternion, Vector3 } from '../../base/algebra.js';
import type { StoredAnimation } from '../animations.js';
import type { Reading } from '../asset.js';
import { BakedClip } from '../baked-clip.js';
import { createDocument } from '../gltf/build.js';
import { type Bvh, type BvhChannel, parseBvh } from './parse.js';
import { inferUnit } from './unit.js';

const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];

interface BvhTrack {
  joint: number;
  path: 'translation' | 'rotation' | 'scale';
  channels: BvhChannel[];
  values: Float32Array<ArrayBuffer>;
}

/** Frame times are written with few digits: .0083333 and 0.008333 both mean 120 frames a second. */
function frameRate(frameTime: number): number {
  const exact = 1 / frameTime;
  const miss = (fps: number): number => Math.abs(fps / exact - 1);
  const whole = Math.max(Math.round(exact), 1);
  const broadcast = [24, 30, 60, 120].includes(whole) && miss(whole / 1.001) < 1e-4;
  return broadcast ? whole / 1.001 : miss(whole) < 0.005 ? whole : exact;
}

function readTracks({ joints, frames, rows }: Bvh, metres: number): BvhTrack[] {
  const tracks = joints.flatMap((source, joint) =>
    (['position', 'rotation', 'scale'] as const).flatMap((kind): BvhTrack[] => {
      const channels = source.channels.filter((channel) => channel.kind === kind);
      if (channels.length === 0) return [];
      return [
        {
          joint,
          path: kind === 'position' ? 'translation' : kind,
          channels,
          values: new Float32Array(frames * (kind === 'rotation' ? 4 : 3)),
        },
      ];
    }),
  );
  const [rotation, turn] = [new Quaternion(), new Quaternion()];
  let frame = 0;
  for (const row of rows) {
    for (const { joint, path, channels, values } of tracks) {
      if (path === 'rotation') {
        rotation.identity();
        for (const { axis, column } of channels)
          rotation.multiply(turn.setFromAxisAngle(AXES[axis], row[column] / DEGREES));
        rotation.toArray(values, frame * 4);
        continue;
      }
      const factor = path === 'scale' ? 1 : metres;
      for (let k = 0; k < 3; k++) values[frame * 3 + k] = path === 'scale' ? 1 : joints[joint].offset[k] * metres;
      for (const { axis, column } of channels) values[frame * 3 + axis] = row[column] * factor;
    }
    frame++;
  }
  return tracks;
}

/**
 * Position channels replace OFFSET in most tools' files and are added to it in the rest. Only one reading keeps
 * the bones their length, so the first frame decides; the root follows the other joints.
 */
function positionsAreOffsets({ joints }: Bvh, tracks: BvhTrack[], metres: number): boolean {
  const moved = tracks.filter(({ path }) => path === 'translation');
  const inner = moved.filter(({ joint }) => joints[joint].parent >= 0);
  let vote = 0;
  for (const { joint, channels, values } of inner.length > 1 ? inner : moved) {
    const axes = channels.map(({ axis }) => axis).filter((axis) => inner.length > 1 || axis === 1);
    const miss = (share: number): number =>
      Math.hypot(...axes.map((axis) => values[axis] - share * joints[joint].offset[axis] * metres));
    vote += miss(1) - miss(0);
  }
  return vote > 0;
}

/** Converts BVH to a skeleton with one clip, named after the file. `unit` is metres in one of the file's units. */
export function readBvh(bytes: Uint8Array, path: string, unit?: number, encoding?: string): Reading {
  const { name } = parse(path);
  const bvh = parseBvh(bytes, name, encoding);
  const scale = unit ? { metres: unit, evidence: 'declared' } : inferUnit(bvh.joints);
  const tracks = readTracks(bvh, scale.metres);

  const document = createDocument();
  const nodes: Node[] = [];
  const skins = new Map<Node, ReturnType<typeof document.createSkin>>();
  for (const { name: jointName, parent, offset } of bvh.joints) {
    const node = document
      .createNode(jointName)
      .setTranslation(offset.map((value) => Math.fround(value * scale.metres)) as vec3);
    (nodes[parent] ?? document.getRoot().listScenes()[0]).addChild(node);
    nodes.push(node);
    skins.set(node, (skins.get(nodes[parent]) ?? document.createSkin()).addJoint(node));
  }

  const animations: StoredAnimation[] = [];
  if (bvh.frames > 0) {
    const fps = frameRate(bvh.frameTime);
    const clip = new BakedClip(
      name,
      fps,
      new Float32Array(bvh.frames).map((_, frame) => frame / fps),
    );
    const relative = positionsAreOffsets(bvh, tracks, scale.metres);
    for (const { joint, path: trackPath, channels, values } of tracks) {
      const rest = nodes[joint].getTranslation();
      for (const { axis } of relative && trackPath === 'translation' ? channels : []) {
        for (let at = axis; at < values.length; at += 3) values[at] += rest[axis];
      }
      clip.add(nodes[joint], trackPath, values);
    }
    animations.push(clip.finish(nodes[0]));
  }
  return { document, animations, warnings: [], unit: scale };
}
