import { expect, it } from 'vitest';
import { modelOf } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { judgeFile } from '../../../src/core/gate/judge-file.js';
import { openBytes } from '../../../src/core/gate/open.js';
import { BodiesSeen } from '../../../src/core/motion/bodies-seen.js';
import { surfaceOf } from '../../../src/core/motion/surface.js';
import { projectWith, scratch } from '../../support/helpers.js';

const small = (...recipes) => createCharacter(recipes, { mesh: 'tiny' });

it('gives files with one body the same surface, and each its own clips', () => {
  const seen = new BodiesSeen();
  const [walk, idle] = ['Walk', 'Idle'].map((act) => seen.recognise(modelOf(small(act))));
  expect(surfaceOf(idle)).toBe(surfaceOf(walk));
  expect([walk, idle].map(({ clips }) => clips[0].name)).toEqual(['Walk', 'Idle']);
});

it.each([
  ['a vertex', ({ parts }) => parts[0].positions.fill(0.123, 4, 5)],
  ['a weight', ({ parts }) => parts[0].skinning.weights.fill(0.123, 0, 1)],
  ['a bind matrix', ({ skins }) => skins[0].inverseBind.fill(0.123, 3, 4)],
  ['the rest pose', ({ rig }) => rig.rest.fill(0.123, 10, 11)],
  ['a name', ({ rig }) => rig.names.fill('other', 2, 3)],
  ['a declared role', ({ rig }) => rig.declaredRoles.set('hips', 1)],
])('tells apart bodies that differ in %s', (_, change) => {
  const seen = new BodiesSeen();
  const first = seen.recognise(modelOf(small()));
  const other = modelOf(small());
  change(other);
  expect(seen.recognise(other).rig).toBe(other.rig);
  expect(seen.recognise(modelOf(small())).rig).toBe(first.rig);
});

it('reports on each file as if it were alone, whatever its settings', async () => {
  const folder = scratch();
  const overrides = [
    { files: ['prop.glb'], subject: 'prop' },
    { files: ['small.glb'], size: 0.5 },
  ];
  const project = await projectWith({ overrides }, folder);
  const shared = { ...project, bodies: new BodiesSeen() };
  const glb = await writeGlb(small('Walk', { act: 'Wave', defect: 'limbSpin', amount: 70 }));
  const reports = new Set();
  for (const name of ['hero.glb', 'prop.glb', 'small.glb', 'again.glb']) {
    const judged = async (own) => judgeFile(own, await openBytes(own, glb, folder.path(name)));
    const report = await judged(shared);
    expect(report).toEqual(await judged(project));
    reports.add(JSON.stringify({ ...report, path: '' }));
  }
  expect(reports.size).toBe(3);
});
