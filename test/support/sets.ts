import { Vector3 } from '../../src/core/base/algebra.js';
import { heldTrack, movedInWorld, replaceTracks, turnedInWorld, withTracks } from '../../src/core/edit/keys.js';
import { writeAsset } from '../../src/core/formats/write.js';
import { Motion } from '../../src/core/motion/motion.js';
import { about } from './cases.js';
import { readModel } from './clips.js';
import { hero } from './helpers.js';

// Clips for state sets. An edit takes a clip's motion, and a function that gives a joint's index by name.

/** A model's clips by new names, each as `[its source, ...edits]`. With `keepsOwn`, the rest stay too. */
export async function remade(bytes, clips, keepsOwn = false) {
  const { asset, model } = await readModel(bytes);
  const node = (name) => model.rig.names.indexOf(name);
  const made = Object.entries(clips).map(([name, [source, ...edits]]) => ({
    ...edits.reduce(
      (keys, edit) => edit(new Motion(model, keys), node),
      model.clips.find((clip) => clip.name === source),
    ),
    name,
  }));
  const kept = keepsOwn ? model.clips.filter(({ name }) => !(name in clips)) : [];
  return writeAsset(asset, { ...model, clips: [...kept, ...made] });
}

/** Keys every joint's rotation, as exporters do. The sample's clips key only what leaves its rest. */
const fullyKeyed = (motion) => {
  const { joints, rest } = motion.model.rig;
  const lacking = joints.filter((node) => !motion.channel(node, 'rotation'));
  const ends = Float32Array.of(0, motion.clip.duration);
  return replaceTracks(
    motion.clip,
    lacking.map((node) => heldTrack(node, 'rotation', rest.subarray(node * 10 + 3, node * 10 + 7), ends)),
  );
};

export async function keyedHero(...acts) {
  const names = acts.map((act) => act.name ?? act.act ?? act);
  return remade(await hero(...acts), Object.fromEntries(names.map((name) => [name, [name, fullyKeyed]])));
}

/** The sample character with those of its own clips that `clips` does not replace, and these. */
export const heroWith =
  (clips = {}, acts = ['Idle', 'Walk', 'Wave']) =>
  async () =>
    remade(await keyedHero(...acts), clips, true);

/** A clip of `frames(last) + 1` frames, each with the value that `valueAt(at, frame, last)` takes from the old ones. */
export const rebuilt = (frames, valueAt) => (motion) => {
  const times = Float32Array.from({ length: frames(motion.frames - 1) + 1 }, (_, frame) => frame / motion.fps);
  const tracks = motion.channels.map(({ node, path, size, values }) => {
    const at = (frame) => [...values.subarray(frame * size, (frame + 1) * size)];
    const keys = [...times.keys()].flatMap((frame) => valueAt(at, frame, motion.frames - 1));
    return { node, path, size, times, interpolation: 'LINEAR', values: Float32Array.from(keys) };
  });
  return withTracks(motion.clip, tracks);
};

/** A loop in place that starts so many frames later. */
export const rolled = (frames) =>
  rebuilt(
    (last) => last,
    (at, frame, last) => at((frame + frames) % last),
  );
export const repeated = (times) =>
  rebuilt(
    (last) => last * times,
    (at, frame, last) => at(frame % last),
  );
export const reversed = rebuilt(
  (last) => last,
  (at, frame, last) => at(last - frame),
);

/** Played so many times as fast. */
export const hurried =
  (factor) =>
  ({ clip }) =>
    withTracks(
      { ...clip, declaredFps: undefined },
      clip.tracks.map((track) => ({ ...track, times: track.times.map((time) => time / factor) })),
    );

export const turned = (joint, axis, degrees) => (motion, node) =>
  replaceTracks(motion.clip, [turnedInWorld(motion, node(joint), () => about(axis, degrees))]);

export const moved = (joint, offset) => (motion, node) =>
  replaceTracks(motion.clip, [movedInWorld(motion, node(joint), () => new Vector3(...offset))]);

export const unkeyed =
  (...joints) =>
  ({ clip }, node) =>
    withTracks(
      clip,
      clip.tracks.filter((track) => !joints.map(node).includes(track.node)),
    );

/** A config of one set over all the files. */
export const setOf = (states, transitions = [], rest = {}) => ({
  stateSets: { hero: { states, transitions, ...rest } },
});

export const bothWays = (a, b, rest = {}) => [
  { from: a, to: b, ...rest },
  { from: b, to: a, ...rest },
];
