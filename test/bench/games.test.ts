import { expect, it } from 'vitest';
import { readLabels, scoreGame } from '../../bench/games/score.js';

const error = (rule, message) => ({ rule, severity: 'error', message, hint: '' });
const file = (path, clips, more = {}) => ({
  ...{ path, warnings: [], findings: [], skipped: [], inferences: {} },
  clips: clips.map((findings, at) => ({ name: `clip${at}`, findings, skipped: [] })),
  ...more,
});
const state = (name, unknown, members = [{ clip: name }]) => ({ name, unknown, members });

it('counts states, characters and errors, and leaves out what the checkout lacks', () => {
  const report = {
    files: [
      file('hero.glb', [[error('floating', 'it floats')]]),
      file('walk.fbx', [[], [error('jitter', 'it shakes')]], { character: 'hero.glb' }),
      file('run.fbx', [[]], { character: 'hero.glb', inferences: { mesh: { sure: false } } }),
      file('swim.fbx', [[]]),
    ],
    sets: [
      {
        ...{ name: 'hero', source: 'hero.controller', transitions: [], skipped: [] },
        findings: [{ ...error('state-set', 'Fly.fbx is not in the project'), state: 'fly' }],
        states: [
          state('walk'),
          state('aim', 'a script sets its time'),
          state('fly', 'Fly.fbx is not in the project'),
          state('empty', 'the state plays no clip', []),
        ],
      },
    ],
  };
  const label = { game: 'a+b', file: 'hero.glb', clip: 'clip0', rule: 'floating', label: 'real fault' };
  expect(scoreGame('a+b', report, ({ path }) => path.endsWith('.fbx'), [label])).toMatchObject({
    states: 4,
    played: [1, 2],
    cast: [3, 4],
    sure: 2,
    uncast: ['swim.fbx'],
    absent: 1,
    errors: [label, { file: 'walk.fbx', label: undefined }],
  });
});

it('has labels that can be read', () => {
  expect(readLabels).not.toThrow();
});
