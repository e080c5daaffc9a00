import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createCharacter, editLastClip } from '../../../fixtures/character.js';
import { SURFACE_DEFECTS } from '../../../fixtures/surface-defects.js';
import { replaceTracks, turnedInWorld } from '../../../src/core/edit/keys.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { judgeFile } from '../../../src/core/gate/judge-file.js';
import { openClip } from '../../../src/core/gate/open.js';
import { badgeOf } from '../../../src/core/pictures/captions.js';
import { planPictures } from '../../../src/core/pictures/file-pictures.js';
import { planSheet } from '../../../src/core/pictures/sheets.js';
import { about } from '../../support/cases.js';
import { asGltf, hasCorpus, nodeNamed, open } from '../../support/helpers.js';
import { seeded } from '../../support/skin.js';

/** The plan of the first clip's sheet, as if the gate had found only `findings` in it. */
async function sheetOf(document, findings = []) {
  const { project, file } = await open(document, { builtInRules: 'off', floor: 0 });
  const report = await judgeFile(project, file);
  report.clips[0].findings = findings.map((own) => ({
    rule: 'rule',
    severity: 'error',
    message: '',
    frame: 3,
    ...own,
  }));
  const sheet = planSheet(openClip(file, file.model.clips[0]).clip, 0, report);
  const { framing } = sheet.plan.strips[0];
  const solid = framing.solid.map((index) => document.getRoot().listNodes()[index].getName());
  return { ...sheet, framing, solid, closeUp: sheet.plan.shots.find(({ closeUp }) => closeUp) };
}

/** The walking character, with two triangles that span the box from `min` to `max` in their parent's space. */
function withBox(name, parent, min, max) {
  const document = createCharacter(['Walk']);
  const corners = [min, max, [max[0], min[1], min[2]], max, min, [min[0], max[1], max[2]]];
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', createAccessor(document, 'VEC3', Float32Array.from(corners.flat())));
  const node = document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
  (nodeNamed(document, parent) ?? document.getRoot().listScenes()[0]).addChild(node);
  return document;
}

describe('a sheet frames the subject', () => {
  it.each([
    ['a named collider', ['HeadCollider', 'head', [-2, -2, -2], [2, 0, 0]], ['Body']],
    ['a shell round the body', ['Cube', 'pelvis', [-2, -2, -2], [2, 2, 2]], ['Body']],
    ['a floor', ['Plane', 'none', [-1.2, 0, -1.2], [1.2, 0, 1.2]], ['Body']],
    ['a far prop that moves with it', ['Lamp', 'pelvis', [20, 0, 0], [21, 1, 1]], ['Body', 'Lamp']],
  ])('and not %s', async (_, box, solid) => {
    const [plain, sheet] = [await sheetOf(createCharacter(['Walk'])), await sheetOf(withBox(...box))];
    expect(sheet.solid.toSorted()).toEqual(solid);
    // Other frames may be chosen, so the two agree only to within a stride.
    const extents = ({ framing: { top, bottom, halfWidths } }) => [top, bottom, ...halfWidths];
    for (const [at, extent] of extents(sheet).entries())
      expect(Math.abs(extent - extents(plain)[at])).toBeLessThan(0.15);
  });

  it('with its hat, and with a far part that an error names', async () => {
    expect((await sheetOf(withBox('Hat', 'head', [-0.1, 0.1, -0.1], [0.1, 0.9, 0.1]))).framing.top).toBeGreaterThan(
      2.3,
    );
    const stray = await sheetOf(withBox('Hat', 'head', [0, 5, 0], [0.1, 5.1, 0.1]), [{ mesh: 'Hat' }]);
    expect(stray.framing.top).toBeGreaterThan(6.5);
  });
});

describe('the views', () => {
  const turned = (degrees) => {
    const document = createCharacter(['Walk']);
    const [scene] = document.getRoot().listScenes();
    scene.addChild(
      document
        .createNode('Turn')
        .setRotation(about([0, 1, 0], degrees).toArray())
        .addChild(nodeNamed(document, 'root')),
    );
    return document;
  };

  it.each([0, 45, 90, 180, -120])('of a humanoid that faces %i° are from its own front and side', async (degrees) => {
    const { framing, rows } = await sheetOf(turned(degrees));
    expect([Math.cos(((framing.facing - degrees) * Math.PI) / 180), rows]).toEqual([
      expect.closeTo(1, 3),
      ['front quarter', 'side'],
    ]);
  });

  it('of a humanoid that lies on its face claim no front, and keep to its side', async () => {
    const document = createCharacter(['Walk']);
    const tipped = editLastClip(document, (motion) =>
      replaceTracks(motion.clip, [turnedInWorld(motion, 0, () => about([1, 0, 0], 90))]),
    );
    expect(await sheetOf(tipped)).toMatchObject({
      rows: ['from +X +Z', 'side'],
      framing: { facing: expect.closeTo(0) },
    });
  });

  it('of a thing with no known front are named by the world’s axes', async () => {
    const document = withBox('Crate', 'Lid', [0, 0, 0], [1, 1, 1]);
    const crate = nodeNamed(document, 'Crate');
    nodeNamed(document, 'Body').dispose();
    document.getRoot().listSkins()[0].dispose();
    for (const [at, channel] of document.getRoot().listAnimations()[0].listChannels().entries())
      at === 1 ? channel.setTargetNode(crate) : channel.dispose();
    for (const node of document.getRoot().listNodes()) if (node !== crate) node.dispose();
    expect((await sheetOf(document)).rows).toEqual(['from +X +Z', 'from +X']);
  });
});

it.each([
  [{ joint: 'hand_l' }, { quarter: 35, side: 90 }],
  [{ joint: 'hand_r' }, { quarter: -35, side: -90 }],
  [
    { joint: 'pelvis', position: [0.02, 1.2, -0.3] },
    { quarter: 145, side: 90 },
  ],
  [{ joint: 'pelvis' }, undefined],
  [{ joint: 'hand_l', severity: 'info' }, undefined],
])('the close-up of %j is from the side that it is on', async (finding, bearings) => {
  const { closeUp } = await sheetOf(createCharacter(['Idle']), [finding]);
  expect([closeUp?.closeUp.bearings, closeUp?.marker.position]).toEqual([bearings, finding.position]);
});

it.skipIf(!hasCorpus)('of two characters, each clip’s sheet is of the one that it moves', async () => {
  const { project, file } = await open(
    readFileSync(`${process.env.MOTIONQC_CORPUS}/failing/formats/two-characters.glb`),
  );
  const { sheets, model } = await planPictures(project, file, await judgeFile(project, file), { sheets: true });
  const { nodes } = asGltf(model).json;
  const shown = sheets.map(({ plan }) => plan.strips[0].framing.solid.map((node) => nodes[node].skin));
  expect(shown).toEqual([[0], [1]]);
});

it('only a clip of a file that passes has a green badge', () => {
  const badge = (clip, verdict, findings = []) => badgeOf({ verdict: clip }, { verdict, findings });
  expect([
    badge('pass', 'pass'),
    badge('fail', 'fail'),
    badge('pass', 'fail', [{ severity: 'error' }]),
    badge('pass', 'fail'),
  ]).toEqual([
    { text: 'PASS', tone: 'pass' },
    { text: 'FAIL', tone: 'error' },
    { text: 'FILE FAILS', tone: 'error' },
    { text: 'CLIP OK', tone: 'muted' },
  ]);
});

it('marks and plots a finding about the file in the clip that shows it most, and in no other', async () => {
  const { project, file } = await open(await seeded(SURFACE_DEFECTS.seamsOpen, 1, 'Idle', 'Jump')());
  const report = await judgeFile(project, file);
  const { frame, position, clips } = report.findings.find(({ code }) => code === 'seam');
  expect(clips[0]).toBe('Jump');
  const { sheets, reviews } = await planPictures(project, file, report, { sheets: true, reviews: true, model: false });
  const marked = sheets.map(({ plan }) => plan.shots.filter(({ marker }) => marker?.position === position).length);
  expect(marked).toEqual([0, 2]);
  expect(sheets[1].columns.find(({ label }) => label === 'skin-tear').heading).toMatch(`f${frame} `);
  expect(reviews.map(({ plots }) => plots.some(({ rule }) => rule === 'skin-tear'))).toEqual([false, true]);
});
