import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { corpusPath, recommendedProject } from '../bench/corpus.js';
import { judgeFile } from '../src/core/gate/judge-file.js';
import { openFile } from '../src/core/gate/open.js';
import { hasCorpus } from './support/helpers.js';

// The faults of public bug reports, each put into a sound character.

/** The rule that is about each fault, and the code of its cause. */
const CAUSES = {
  'doubled-first-key': ['clip-timing', 'doubled-start'],
  'clip-offset': ['root-motion', 'offset'],
  'face-down-clip': ['posture', 'tipped'],
  'candy-wrap': ['joint-limit', 'arm-twist'],
  'knees-backwards': ['joint-limit', 'knee-backward'],
  'elbows-backwards': ['joint-limit', 'elbow-backward'],
  'arms-through-torso': ['self-intersection'],
  'foreign-bone-axes': ['joint-limit'],
  'one-arm-stuck': ['stuck-limb', 'still'],
  'ik-not-baked': ['stuck-limb'],
  'vertices-left-behind': ['skin-tear', 'left-behind'],
  'zero-weights': ['skin-tear', 'no-weight'],
  'inverse-binds-shuffled': ['skin-tear', 'bind-matrix'],
  'ten-times-slow': ['tempo', 'slow'],
  'gimbal-flip': ['pose-pop'],
  'loop-drift': ['root-motion', 'creep'],
  'hips-in-centimetres': ['posture', 'unit'],
  'part-not-following': ['skin-tear', 'left-behind'],
  'morph-100': ['morph-weight', 'range'],
};

const table = hasCorpus ? readFileSync(corpusPath('failing/faults/index.tsv'), 'utf8').trim().split('\n') : [];
const faults = table.slice(1).map((row) => row.split('\t'));

async function judged(path) {
  const project = await recommendedProject();
  return judgeFile(project, await openFile(project, corpusPath('failing/faults', path)));
}

describe.skipIf(!hasCorpus)('faults from bug reports', () => {
  it.each(faults)('%s leads with its cause', async (path, name, least) => {
    const report = await judged(path);
    const [first] = report.clips.find((clip) => clip.name === name).findings;
    const [rule, code] = CAUSES[/\/(.*)\.glb/.exec(path)[1]];
    expect(first).toMatchObject({ rule, ...(code && { code }) });
    expect(['error', least]).toContain(first.severity);
  });

  it('every character passes untouched', async () => {
    const folders = [...new Set(faults.map(([path]) => dirname(path)))];
    expect(folders).toHaveLength(4);
    for (const folder of folders) expect((await judged(`${folder}/untouched.glb`)).verdict, folder).toBe('pass');
  });
});
