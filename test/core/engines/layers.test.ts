import { describe, expect, it } from 'vitest';
import { Quaternion } from '../../../src/core/base/algebra.js';
import { heldTrack, restValue, withTracks } from '../../../src/core/edit/keys.js';
import { layer, layOver } from '../../../src/core/engines/layers.js';
import { NOTHING, played } from '../../../src/core/engines/pose.js';
import { sampleTrack } from '../../../src/core/motion/interpolate.js';
import { Character } from '../../../src/core/rig/character.js';
import { nodesIn } from '../../../src/core/rig/mask.js';
import { layered } from '../../../src/core/states/overlay.js';
import { about } from '../../support/cases.js';
import { readModel } from '../../support/clips.js';
import { HERO } from '../../support/engines.js';

const { model } = await readModel(HERO);
const character = new Character(model, 'hero.glb');
const [arm, leg] = ['leftUpperArm', 'leftUpperLeg'].map((role) => character.roles.joints.get(role));
const ARM = { nodes: [model.rig.names[arm]] };
const restOf = (node) => new Quaternion().fromArray(restValue(model.rig, node, 'rotation'));

/** One second in which the arm and the leg turn evenly about their own x, between two angles from rest. */
function swing(from, to) {
  const tracks = [arm, leg].map((node) => ({
    ...heldTrack(node, 'rotation', [0, 0, 0, 1], Float32Array.of(0, 1)),
    values: Float32Array.from(
      [from, to].flatMap((angle) =>
        restOf(node)
          .multiply(about([1, 0, 0], angle))
          .toArray(),
      ),
    ),
  }));
  return withTracks({ name: '', otherTracks: [], declaredFps: 30 }, tracks);
}

const CLIPS = { base: swing(10, 50), top: swing(20, 80) };
const [BASE, TOP] = ['base', 'top'].map((clip) => played({ clip }));

/** Degrees from rest of the arm and the leg, half way through. */
function anglesOf({ use }) {
  const { tracks } = layered(character, use, ({ clip }) => CLIPS[clip]);
  return [arm, leg].map((node) => {
    const value = sampleTrack(
      tracks.find((track) => track.node === node),
      Float32Array.of(0.5),
    );
    return Math.round((restOf(node).angleTo(new Quaternion().fromArray(value)) * 180) / Math.PI);
  });
}

describe('a layer', () => {
  it.each([
    [{ mode: 'override' }, [50, 50], [50, 50]],
    [{ mode: 'override', mask: ARM }, [50, 10], [50, 30]],
    [{ mode: 'override', mask: ARM, weight: 0.5 }, [30, 10], [40, 30]],
    [{ mode: 'additive', mask: ARM }, [60, 10], [80, 30]],
    [{ mode: 'additive', reference: 'first frame', weight: 0.5 }, [25, 25], [45, 45]],
  ])('of %j goes onto the base at rest, and onto the base as it plays', (overlay, held, playing) => {
    expect(anglesOf(layOver(TOP, overlay, BASE))).toEqual(held);
    expect(anglesOf(layer(BASE, TOP, overlay))).toEqual(playing);
  });

  it('shows the base where it plays nothing, and keeps its edges', () => {
    const states = [
      { name: 'empty', pose: NOTHING },
      { name: 'wave', pose: TOP },
    ];
    const edges = [{ from: states[0], to: states[1], timing: {} }];
    const machine = { kind: 'machine', states, entries: [states[0]], exits: [], edges };
    const laid = layOver(machine, { mode: 'override' }, BASE);
    expect(laid.states.map(({ pose }) => pose.use)).toMatchObject([{ clip: 'base', speed: 0 }, { clip: 'top' }]);
    expect(laid.edges[0].from).toBe(laid.states[0]);
    expect(laid.edges[0].to).toBe(laid.states[1]);
    expect(states[0].pose).toBe(NOTHING);
  });
});

it('a mask goes by roles on a humanoid, and by names on anything else', () => {
  const mask = { roles: ['leftUpperLeg'], ...ARM };
  expect([...nodesIn(character, [mask])]).toEqual([leg]);
  expect([...nodesIn(new Character(model, 'hero.glb', { subject: 'creature' }), [mask])]).toEqual([arm]);
});
