import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { playback } from '../../bench/oracles/playback.js';
import { memoryPlatform } from '../../src/core/base/memory-platform.js';
import { withTracks } from '../../src/core/edit/keys.js';
import { readAsset } from '../../src/core/formats/read.js';
import { writeAsset } from '../../src/core/formats/write.js';
import { openClip } from '../../src/core/gate/open.js';
import { extractModel } from '../../src/core/motion/extract.js';
import { open } from './helpers.js';

export const clipOf = (...tracks) => withTracks({ name: 'Clip', otherTracks: [] }, tracks);

/** A linear track with `valueAt(seconds)` on each of `count` keys. */
export function sampledTrack(node, path, count, fps, valueAt) {
  const times = Float32Array.from({ length: count }, (_, key) => key / fps);
  const values = Float32Array.from([...times].flatMap(valueAt));
  return { node, path, interpolation: 'LINEAR', times, values, size: values.length / count };
}

const coordinate = fc.integer({ min: -1000, max: 1000 }).map((value) => value / 1000);
export const anyVector = fc.tuple(coordinate, coordinate, coordinate).map((parts) => new Vector3(...parts));
/** Up to 120°, so that no two are a half turn apart by chance. */
export const anyTurn = anyVector.map(({ x, y, z }) => new Quaternion(x, y, z, 1).normalize());

export async function readModel(bytes, name = 'model.glb') {
  const asset = await readAsset(memoryPlatform([{ name, bytes }]), name);
  return { asset, model: extractModel(asset) };
}

/** A file's first clip, and `play`, which writes any edit of it and gives it to three.js. */
export async function editable(source) {
  const { file } = await open(source);
  const { asset, model } = file;
  const sample = (keys) => openClip(file, keys).clip;
  return {
    clip: sample(model.clips[0]),
    sample,
    node: (name) => model.rig.names.indexOf(name),
    async play(keys) {
      const player = await playback(await writeAsset(asset, { ...model, clips: [keys] }));
      const at = (time) => {
        player.seek(0, time);
        return player;
      };
      return {
        duration: player.clips[0].duration,
        position: (joint, time) => at(time).position(joint),
        rotation: (joint, time) => at(time).nodes[player.names.indexOf(joint)].getWorldQuaternion(new Quaternion()),
        lowest: (time) => at(time).bounds().min.y,
      };
    },
  };
}
