import { expect, it } from 'vitest';
import { withTracks } from '../../../src/core/edit/keys.js';
import { sliceClip } from '../../../src/core/edit/slice.js';
import { testRule } from '../../../src/testing.js';
import { acted, edited, sound } from '../../support/cases.js';
import { rebuilt } from '../../support/sets.js';

const shortHead = edited('Walk', ({ clip }, node) =>
  withTracks(
    clip,
    clip.tracks.map((track) =>
      track.node === node('head') ? sliceClip({ ...clip, tracks: [track] }, 0, 0.5).tracks[0] : track,
    ),
  ),
);

const doubledStart = edited('Walk', ({ clip }) =>
  withTracks(
    clip,
    clip.tracks.map((track) => ({
      ...track,
      times: Float32Array.of(0, ...track.times.map((time) => time + 1 / 30)),
      values: Float32Array.of(...track.values.subarray(0, track.size), ...track.values),
    })),
  ),
);

testRule(
  'clip-timing',
  {
    valid: [...sound('Walk', 'Wave')],
    invalid: [
      {
        name: 'a walk that repeats every sixth frame',
        input: edited(
          'Walk',
          rebuilt(
            () => 35,
            (at, frame) => at(frame - Math.floor((frame + 1) / 7)),
          ),
        ),
        findings: [{ severity: 'warning', code: 'stall', frame: 6 }],
      },
      {
        name: 'key times that are rounded to tenths of a second',
        input: edited('Walk', ({ clip }) => ({
          ...clip,
          tracks: clip.tracks.map((track) => ({
            ...track,
            times: track.times.map((time) => Math.round(10 * time) / 10),
          })),
        })),
        findings: [{ severity: 'warning', code: 'crowded-keys' }],
      },
      {
        name: 'a walk that stalls for three frames at its start',
        input: acted({ act: 'Walk', defect: 'doubledFirstKey', amount: 3 }),
        findings: [{ severity: 'warning', code: 'doubled-start', value: expect.closeTo(0.1, 3) }],
        repaired: true,
      },
      {
        name: 'a corpse that lies still, as info',
        input: acted({ act: 'Jump', name: 'Death', defect: 'stillTail', amount: 2 }),
        findings: [{ severity: 'info', code: 'still-tail' }],
      },
      {
        name: 'a doubled first key',
        input: doubledStart,
        findings: [{ severity: 'warning', code: 'doubled-start', frame: 1 }],
        repaired: true,
      },
      {
        name: 'a late start',
        input: acted({ act: 'Walk', defect: 'lateStart', amount: 5 }),
        findings: [{ severity: 'warning', code: 'late-start', frame: 5 }],
        repaired: true,
      },
      {
        name: 'a still tail',
        input: acted({ act: 'Walk', defect: 'stillTail', amount: 1 }),
        findings: [{ severity: 'warning', code: 'still-tail', frame: 30, value: 1 }],
        repaired: true,
      },
      {
        name: 'a doubled last key',
        input: acted({ act: 'Walk', defect: 'stillTail', amount: 1 / 30 }),
        findings: [{ code: 'doubled-end', frame: 31 }],
        repaired: true,
      },
      {
        name: 'a gait of no length',
        input: edited('Walk', ({ clip }) => sliceClip(clip, 0, 0)),
        findings: [{ severity: 'error', code: 'no-length' }],
        repaired: false,
      },
      {
        name: 'a channel that ends early',
        input: shortHead,
        findings: [{ code: 'short-channel', joint: 'head', frame: 15 }],
      },
    ],
  },
  it,
);
