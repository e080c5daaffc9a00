import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { rightSubjects } from '../../bench/wild/bodies.js';
import { fill, mismatches } from '../../bench/wild/folder.js';
import { corpusGames, ownFiles, ownLabels } from '../../bench/wild/lists.js';
import { score } from '../../bench/wild/score.js';
import { hasCorpus } from '../support/helpers.js';

const label = (clip, rule, label, raised) => ({ clip, rule, label, reason: '', 'raised as': raised });
const listed = (file, body, ...labels) => ({ file, body, labels });
const [error, warning, info] = ['error', 'warning', 'info'].map((severity) => (rule, clips?) => ({
  rule,
  severity,
  clips,
}));
const reported = (path, subject, findings, clips) => ({
  path,
  inferences: { subject: { value: subject } },
  findings,
  clips: Object.entries(clips).map(([name, findings]) => ({
    name,
    findings,
    verdict: findings.some(({ severity }) => severity === 'error') ? 'fail' : 'pass',
  })),
});

describe('the score on games’ files', () => {
  const files = [
    // Deserved: the real error has moved from its clip to the file, and outweighs a false one.
    listed('a', 'biped', label('Walk', 'sunk', 'real fault', 'error'), label('Run', 'pop', 'false alarm', 'error')),
    // False: the error has moved from the file to both clips. A real warning is now info.
    listed('b', 'biped', label('(file)', 'tear', 'false alarm', 'error'), label('Run', 'pop', 'actionable', 'warning')),
    // Unlabelled: the label is on another clip, whose real error is lost.
    listed('c', '', label('Walk', 'seam', 'real fault', 'error'), label('Run', 'pop', 'noise', 'warning')),
    // Passes: a real error only warns, in two clips, and a missed fault is found.
    listed('d', 'frog', label('(file)', 'tear', 'real fault', 'error'), label('Run', 'sunk', 'missed fault', '')),
    // Unclear: what was right as a warning now blocks.
    listed('e', 'prop', label('(file)', 'size', 'real fault', 'warning')),
    // Deserved: it cannot be read.
    listed('f', '', label('(file)', 'BVH_INVALID', 'real fault', 'error')),
  ];
  const reports = [
    reported('models/aa', 'prop', [error('size')], {}),
    reported('models/a', 'humanoid', [error('sunk', ['Walk'])], { Walk: [], Run: [error('pop')] }),
    reported('models/b', 'creature', [], { Walk: [error('tear')], Run: [error('tear'), info('pop')] }),
    reported('models/c', 'prop', [warning('seam', ['Run'])], { Walk: [], Run: [error('seam'), warning('pop')] }),
    reported('models/d', 'quadruped', [], { Walk: [warning('tear')], Run: [warning('tear'), warning('sunk')] }),
    reported('models/e', 'prop', [error('size')], { Open: [] }),
    { ...reported('f', '', [], {}), inferences: {}, error: { code: 'BVH_INVALID' } },
  ];

  it('is what counting gives', () => {
    const { shares, warningsPerClip, blocked, lost, lowered, misread } = score(files, reports);
    expect(shares).toEqual({
      'Files blocked': [5, 6],
      'Clips blocked': [4, 9],
      'Files falsely blocked': [1, 6],
      'Files blocked falsely, unclearly or with no label': [3, 6],
      'Blocked files that deserve it': [2, 5],
      'Blocked files that are unclear': [1, 5],
      'Blocked files that await a label': [1, 5],
      'Real faults still reported': [4, 6],
      'Real errors still blocking': [2, 4],
      'Missed faults now reported, of those that name a rule': [1, 1],
      'Warnings that have a label': [4, 5],
      'Labelled warnings worth acting on': [2, 3],
      'Bodies known': [3, 4],
    });
    expect(warningsPerClip).toEqual([5, 9]);
    expect(blocked.map(({ merit }) => merit)).toEqual(['deserved', 'false', 'unlabelled', 'unclear', 'deserved']);
    expect([lost, lowered, misread].map((own) => own.map(({ file }) => file))).toEqual([['b', 'c'], ['d'], ['b']]);
  });

  it('prefers the label on a finding’s own clip to the file’s', () => {
    const labels = [label('(file)', 'tear', 'real fault', 'error'), label('Run', 'tear', 'false alarm', 'error')];
    const report = reported('a', '', [], { Run: [error('tear')] });
    expect(score([listed('a', '', ...labels)], [report]).blocked[0].merit).toBe('false');
  });

  it('refuses a report that lacks a file', () => {
    expect(() => score(files, reports.slice(0, -1))).toThrow('does not hold f');
  });
});

describe('the lists of games’ files', () => {
  const files = [...ownFiles(), ...(hasCorpus ? corpusGames() : [])];

  it.each(['repository', 'blob'])('keep each %s in one set', (key) => {
    const sets = new Map(files.map((row) => [row[key].toLowerCase(), row.set]));
    expect(files.filter((row) => sets.get(row[key].toLowerCase()) !== row.set)).toEqual([]);
  });

  it('name only bodies that can be scored', () => {
    for (const { body } of files) if (body) expect(rightSubjects(body)).not.toEqual([]);
    expect(() => rightSubjects('humaniod')).toThrow('is not a body');
  });

  it.skipIf(!hasCorpus)('hold the file of every label', () => {
    const known = new Set(files.map(({ repository, blob }) => repository + blob));
    expect(ownLabels().filter(({ repository, blob }) => !known.has(repository + blob))).toEqual([]);
  });
});

it('fills a folder from a clone, with a .gltf’s buffer, and tells a changed file', () => {
  const root = mkdtempSync(join(tmpdir(), 'motionqc-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [clone, folder] = [join(root, 'owner/game'), join(root, 'set')];
  const git = (...words) => `${execFileSync('git', ['-C', clone, ...words])}`.trim();
  mkdirSync(join(clone, 'art'), { recursive: true });
  writeFileSync(join(clone, 'art/hero.gltf'), '{"buffers":[{"uri":"the%20keys.bin"}]}');
  writeFileSync(join(clone, 'art/the keys.bin'), 'keys');
  git('init', '-q');
  git('add', '.');
  git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-qm', 'Add a hero');
  const files = [{ file: 'game/hero.gltf', repository: 'owner/game', blob: git('rev-parse', 'HEAD:art/hero.gltf') }];

  expect(mismatches(folder, files)).toEqual([expect.stringContaining('is missing')]);
  fill(folder, files, root);
  expect(mismatches(folder, files)).toEqual([]);
  expect(readFileSync(join(folder, 'game/the keys.bin'), 'utf8')).toBe('keys');
  writeFileSync(join(folder, 'game/hero.gltf'), '{}');
  expect(mismatches(folder, files)).toEqual([expect.stringContaining('is not blob')]);
});
