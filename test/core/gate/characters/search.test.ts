import fc from 'fast-check';
import { expect, it } from 'vitest';
import { matchCharacters, matchRenamed } from '../../../../src/core/gate/characters/search.js';
import { SEEDED } from '../../../support/helpers.js';

/** A chain of joints whose bones have these lengths. */
const rig = (length: (at: number) => number, { joints = 20, name = 'j', mesh = undefined, seconds = 0 } = {}) => ({
  bones: Array.from({ length: joints }, (_, at) => [`${name}${at}`, at ? `${name}${at - 1}` : '', at && length(at)]),
  mesh,
  seconds,
});
const [tall, stocky] = [(at) => 0.1 + at / 100, (at) => 0.3 - at / 100];
const matchOf = (characters, clips = '/game/clips/walk.fbx', summary = rig(tall)) =>
  matchCharacters(new Map([[clips, summary], ...Object.entries(characters)])).get(clips);

it('prefers the same bones to the same proportions, and those to the same names', () => {
  const all = {
    '/same.fbx': rig(tall, { mesh: 'a' }),
    '/game/large.fbx': rig((at) => 100 * tall(at), { mesh: 'b' }),
    '/game/clips/stocky.fbx': rig(stocky, { mesh: 'c' }),
  };
  const fits = [0, 1, 2].map((skipped) => matchOf(Object.fromEntries(Object.entries(all).slice(skipped))));
  expect(fits).toMatchObject(
    ['bones', 'proportions', 'joints'].map((fit, at) => ({ fit, paths: [Object.keys(all)[at]] })),
  );
});

it('takes no skeleton of other names, nor a few generic joints of other lengths', () => {
  expect(matchOf({ '/a.fbx': rig(tall, { name: 'bone', mesh: 'a' }) })).toBeUndefined();
  expect(
    matchOf({ '/a.fbx': rig(stocky, { joints: 5, mesh: 'a' }) }, '/b.fbx', rig(tall, { joints: 5 })),
  ).toBeUndefined();
});

it('tells characters of one rig apart by name, then by folder, and otherwise not', () => {
  const two = { '/game/hero/hero.fbx': rig(tall, { mesh: 'a' }), '/game/orc/Orc.fbx': rig(tall, { mesh: 'b' }) };
  expect(matchOf(two, '/game/hero/orc@walk.fbx')).toMatchObject({ paths: ['/game/orc/Orc.fbx'], by: 'name' });
  expect(matchOf(two, '/game/hero/clips/walk.fbx')).toMatchObject({ paths: ['/game/hero/hero.fbx'], by: 'folder' });
  expect(matchOf(two).paths).toEqual(Object.keys(two));
});

it('takes a file that repeats the mesh beside a clip for no rival', () => {
  const copies = { '/a-run.fbx': rig(tall, { mesh: 'a', seconds: 1 }), '/hero.fbx': rig(tall, { mesh: 'a' }) };
  expect(matchOf(copies).paths).toEqual(['/hero.fbx']);
});

it('gives the same in any order of the files', () => {
  const files = ['/a/', '/a/b/', '/c/'].flatMap((folder) =>
    [tall, stocky].flatMap((build, at) =>
      [undefined, 'x', 'y'].map((mesh) => [`${folder}${mesh}${at}.fbx`, rig(build, { mesh })] as const),
    ),
  );
  const expected = matchCharacters(new Map(files));
  expect(expected.size).toBe(6);
  const orders = fc.shuffledSubarray(files, { minLength: files.length });
  fc.assert(
    fc.property(orders, (order) => void expect(matchCharacters(new Map(order))).toEqual(expected)),
    SEEDED,
  );
});

it('matches renamed bones by their roles, and only by their lengths', () => {
  const renamed = (length, name, mesh?) => ({ ...rig(length, { name, mesh }), byRole: rig(length).bones });
  const among = (length) =>
    matchRenamed(
      new Map([
        ['/walk.res', renamed(tall, 'Mapped')],
        ['/hero.glb', renamed(length, 'mixamo', 'a')],
      ]),
    ).get('/walk.res')?.paths;
  expect([among(tall), among(stocky)]).toEqual([['/hero.glb'], undefined]);
});
