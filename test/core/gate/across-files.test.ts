import { expect, it } from 'vitest';
import { conclude, failedReport } from '../../../src/core/gate/verdict.js';

/** A file whose one clip lasted `was` seconds at 30 fps. */
const edited = (path, was, duration, { fps = 30, ...more } = {}) => ({
  ...failedReport(path, undefined),
  changes: {
    clips: [{ name: 'Take', status: 'moved', before: { duration: was, fps: 30 }, after: { duration, fps }, ...more }],
  },
});
const reportOn = (files, notices = []) =>
  conclude({
    tool: { name: 'motionqc', version: '0' },
    ruleSet: 1,
    rules: [],
    against: { base: 'main', unchanged: 0 },
    files,
    notices,
    staleBaseline: [],
  });
const told = (files) => reportOn(files).notices.map(({ message }) => message);

const coarse = { fps: 10, worst: { millimetres: 40 } };
const turned = (joint, degrees) => ({ turn: { joint, degrees } });

it.each([
  ['are all cut to 0.5 s', edited('a', 1, 0.5), edited('b', 2.5, 0.5)],
  ['last 1.25 times as long as they did', edited('a', 1, 1.25), edited('b', 2, 2.5)],
  ['are keyed more coarsely, at 10 fps', edited('a', 1, 1, coarse), edited('b', 2, 2, coarse)],
  ['all have head turned by 40°', edited('a', 1, 1, turned('head', 40)), edited('b', 2, 2, turned('head', 40))],
])('warns of one-clip files whose clips %s', (words, ...files) => {
  expect(told([...files, edited('c', 1, 3)])).toEqual([expect.stringContaining(`2 files ${words}: a`)]);
});

it('takes unlike edits for no setting', () => {
  const turns = [turned('head', 40), turned('hand', 40), turned('head', 20)];
  expect(told([edited('a', 1, 0.5), edited('b', 2, 1.5), ...turns.map((own) => edited('c', 1, 1, own))])).toEqual([]);
});

it('says of merged shards what it says of one run', () => {
  const files = [edited('a', 1, 0.5), edited('b', 2, 0.5), edited('c', 3, 0.5)];
  expect(reportOn(files, reportOn(files.slice(1)).notices).notices).toEqual(reportOn(files).notices);
});
