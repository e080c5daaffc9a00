import { edited } from '../../bench/oracles/edits.js';
import { playback } from '../../bench/oracles/playback.js';
import { type ActName, FPS, type Pose, posesOf, rotationOf } from '../../fixtures/acting.js';
import { addChannel } from '../../fixtures/animation.js';
import { createCharacter } from '../../fixtures/character.js';
import { JOINTS } from '../../fixtures/skeleton.js';
import { fixFile } from '../../src/core/commands/fix/fix.js';
import { createAccessor } from '../../src/core/formats/gltf/build.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { nodeNamed, open, projectWith, scratch } from './helpers.js';

/** Every joint of the sample character under its root. */
export const BODY = [...JOINTS.keys()].slice(1);

/** A source, and `edit`, which applies options to it or to an earlier result and gives that to three.js. */
export async function editing(document, settings = {}, name = 'hero.glb') {
  const { project, file } = await open(document, settings, name);
  const source = await edited(project, file);
  return { project, source, edit: (edits, from = source) => edited(project, from.file, edits) };
}

/**
 * The sample character with one clip, `Take`, that plays the acts in turn and carries all travel on its hips, as mocap
 * does. It sets off `from` a place at `bearing`, and turns and climbs by so many radians and metres a second.
 */
export function take(
  acts: (ActName | Pose[])[],
  { bearing = 0, turning = 0, climbing = 0, mesh = 'tiny', name = 'Take', from = [0, 0] } = {},
) {
  const poses = acts.flatMap((act, at) =>
    (typeof act === 'string' ? posesOf(act) : act)
      .map((pose, frame, all) => ({ pose, step: (pose.travel ?? 0) - (all[frame - 1]?.travel ?? 0) }))
      .slice(at > 0 ? 1 : 0),
  );
  const document = createCharacter([], { mesh });
  const animation = document.createAnimation(name);
  const times = createAccessor(
    document,
    'SCALAR',
    Float32Array.from(poses.keys(), (frame) => frame / FPS),
  );
  const add = (joint, path, values) =>
    addChannel(document, animation, nodeNamed(document, joint), path, times, Float32Array.from(values));
  const yawAt = (frame) => bearing + (turning * frame) / FPS;
  let [x, z] = from;
  const places = poses.flatMap(({ pose, step }, frame) => {
    [x, z] = [x + step * Math.sin(yawAt(frame - 0.5)), z + step * Math.cos(yawAt(frame - 0.5))];
    return [x, pose.pelvis.y + (climbing * frame) / FPS, z];
  });
  add('pelvis', 'translation', places);
  add(
    'pelvis',
    'rotation',
    poses.flatMap((_, frame) => [0, Math.sin(yawAt(frame) / 2), 0, Math.cos(yawAt(frame) / 2)]),
  );
  for (const joint of Object.keys(poses[0].pose.angles))
    add(
      joint,
      'rotation',
      poses.flatMap(({ pose }) => [...rotationOf(pose, joint)]),
    );
  return document;
}

/** A take on the whole body, for what depends on the character's size or on the gate. */
export const fullTake = (acts, options = {}) => take(acts, { ...options, mesh: true });

/** Where a joint is at a share of the first clip's length. */
export function placeOf({ player }, joint: string, share: number) {
  player.seek(0, share * player.clips[0].duration);
  return player.position(joint);
}

/** Radians about the vertical, by the line between the hips. */
export function headingOf(written, share: number) {
  const { x, z } = placeOf(written, 'thigh_l', share).sub(placeOf(written, 'thigh_r', share));
  return Math.atan2(-z, x);
}

/** Keys a node in the first clip, on each of its frames. */
export function keyNode(document, node, path, valueAt: (seconds: number) => number[]) {
  const [animation] = document.getRoot().listAnimations();
  const times = animation.listSamplers()[0].getInput();
  for (const old of animation.listChannels())
    if (old.getTargetNode() === node && old.getTargetPath() === path) old.dispose();
  addChannel(document, animation, node, path, times, Float32Array.from([...times.getArray()].flatMap(valueAt)));
  return document;
}

/** What `fix` makes of a document, for three.js to play. */
export async function fixing(document, job = {}, settings = {}) {
  const path = scratch().write('hero.glb', await writeGlb(document));
  const result = await fixFile(await projectWith(settings), { path, ...job });
  return { ...result, outcomes: result.clips[0].outcomes, player: await playback(result.glb) };
}

export const wayOf = (written, joint: string) => placeOf(written, joint, 1).sub(placeOf(written, joint, 0));
