import { Vector3 } from 'three';
import { expect, it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { replaceBrokenKeys } from '../../../src/core/edit/glitches.js';
import { appendClosingFrame, closeSeam } from '../../../src/core/edit/loops.js';
import { raise, setOnFloor } from '../../../src/core/edit/placement.js';
import { IN_PLACE, removeRootMotion } from '../../../src/core/edit/root-motion.js';
import { normalizeWeights } from '../../../src/core/edit/weights.js';
import { clipOf, editable, sampledTrack } from '../../support/clips.js';
import { fixing, keyNode, placeOf } from '../../support/edits.js';
import { hero, nodeNamed } from '../../support/helpers.js';

// Each edit of a seeded defect is played in three.js, against the sound clip that the defect was put into.

async function played(recipe, edit = ({ motion }) => motion.clip) {
  const { clip, sample, play } = await editable(await hero(recipe));
  return play(edit(clip, sample));
}

function apart(one, other, joints = ['hand_l', 'ball_r', 'head'], times = [0, 0.3, 0.7, 1]) {
  const gap = (joint, time) => one.position(joint, time).distanceTo(other.position(joint, time));
  return Math.max(...joints.flatMap((joint) => times.map((time) => gap(joint, time))));
}

it('a walk held in place is the walk without travel', async () => {
  const inPlace = (clip, sample) => removeRootMotion(clip, IN_PLACE, sample);
  expect(apart(await played('WalkForward', inPlace), await played('Walk'))).toBeLessThan(1e-5);
});

it('a raised clip is higher by that much, and a sunk one set on the floor is the sound one', async () => {
  expect((await played('Walk', (clip) => raise(clip, 0.25))).lowest(0.5)).toBeCloseTo(0.25, 4);
  const lifted = await played({ act: 'Walk', defect: 'sunk', amount: 0.06 }, (clip) => setOnFloor(clip));
  expect(apart(lifted, await played('Walk'))).toBeLessThan(1e-3);
});

it('the closing frame of a travelling loop is its first pose, a cycle further on', async () => {
  const closed = await played({ act: 'WalkForward', defect: 'cutShort', amount: 1 / 30 }, appendClosingFrame);
  expect(closed.duration).toBeCloseTo(1, 5);
  expect(apart(closed, await played('WalkForward'))).toBeLessThan(1e-3);
});

it('a closed seam ends on its first pose, and leaves the travel', async () => {
  const closed = await played({ act: 'WalkForward', defect: 'seamOff', amount: 35 }, closeSeam);
  const travel = closed.position('hand_l', 1).sub(closed.position('hand_l', 0));
  expect(travel.distanceTo(new Vector3(0, 0, 1))).toBeLessThan(1e-3);
});

it('a broken key gets what its neighbours give', () => {
  const track = sampledTrack(0, 'translation', 5, 4, (time, key) => [key === 2 ? Number.NaN : 8 * time, 1, 0]);
  expect([...replaceBrokenKeys(clipOf(track)).tracks[0].values]).toEqual([0, 2, 4, 6, 8].flatMap((x) => [x, 1, 0]));
});

it('skin weights are scaled to sum to one, and a vertex with none follows its first joint', () => {
  const document = createCharacter([]);
  const [primitive] = document.getRoot().listMeshes()[0].listPrimitives();
  const weights = () => primitive.getAttribute('WEIGHTS_0').getArray();
  weights().set([0.375, 0.125, 0, 0, 0, 0, 0, 0]);
  normalizeWeights(document);
  expect([...weights().subarray(0, 8)]).toEqual([0.75, 0.25, 0, 0, 1, 0, 0, 0]);
});

it('a clip in centimetres is rescaled with the socket in its hand', async () => {
  const document = createCharacter(['Walk']);
  const socket = document.createNode('socket').setTranslation([0.1, 0, 0]);
  nodeNamed(document, 'hand_l').addChild(socket);
  const [walk] = document.getRoot().listAnimations();
  const keyed = new Set();
  for (const channel of walk.listChannels().filter((own) => own.getTargetPath() === 'translation')) {
    const values = channel.getSampler().getOutput();
    values.setArray(values.getArray().map((value) => 100 * value));
    keyed.add(channel.getTargetNode());
  }
  for (const node of [socket, ...document.getRoot().listSkins()[0].listJoints()].filter((own) => !keyed.has(own)))
    keyNode(document, node, 'translation', () => node.getTranslation().map((value) => 100 * value));
  const result = await fixing(document);
  expect(placeOf(result, 'socket', 0.5).distanceTo(placeOf(result, 'hand_l', 0.5))).toBeCloseTo(0.1, 4);
});
