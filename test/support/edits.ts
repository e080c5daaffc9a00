import { edited } from '../../bench/oracles/edits.js';
import { type ActName, FPS, posesOf, rotationOf } from '../../fixtures/acting.js';
import { addChannel } from '../../fixtures/animation.js';
import { createCharacter } from '../../fixtures/character.js';
import { JOINTS } from '../../fixtures/skeleton.js';
import { createAccessor } from '../../src/core/formats/gltf/build.js';
import { nodeNamed, open } from './helpers.js';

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
 * does. It sets off at `bearing`, and turns and climbs by so many radians and metres a second.
 */
export function take(acts: ActName[], { bearing = 0, turning = 0, climbing = 0, mesh = 'tiny' } = {}) {
  const poses = acts.flatMap((act, at) =>
    posesOf(act)
      .map((pose, frame, all) => ({ pose, step: (pose.travel ?? 0) - (all[frame - 1]?.travel ?? 0) }))
      .slice(at > 0 ? 1 : 0),
  );
  const document = createCharacter([], { mesh });
  const animation = document.createAnimation('Take');
  const times = createAccessor(
    document,
    'SCALAR',
    Float32Array.from(poses.keys(), (frame) => frame / FPS),
  );
  const add = (joint, path, values) =>
    addChannel(document, animation, nodeNamed(document, joint), path, times, Float32Array.from(values));
  const yawAt = (frame) => bearing + (turning * frame) / FPS;
  let [x, z] = [0, 0];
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

/** Where a joint is at a share of the first clip's length. */
export function placeOf({ player }, joint: string, share: number) {
  player.seek(0, share * player.clips[0].duration);
  return player.position(joint);
}

export const wayOf = (written, joint: string) => placeOf(written, joint, 1).sub(placeOf(written, joint, 0));
