import { copyFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { validateBytes } from 'gltf-validator';
import type { Mesh } from 'three';
import { cutOut } from '../fixtures/parts.js';
import type { BuildReceipt } from '../src/core/build/results.js';
import { createIO, writeGlb } from '../src/core/formats/gltf/io.js';
import { corpusPath, percent, printTable } from './corpus.js';
import { gapBetweenEngines } from './oracles/babylon.js';
import { type Playback, playback } from './oracles/playback.js';
import { playedGap } from './oracles/surfaces.js';
import { type Cost, compared, folder, MOTIONQC, shown, timed } from './timing.js';

// npm run bench:build

const KNIGHT = 'kaykit-adventurers/Knight.glb';
const ROBOT = 'threejs/RobotExpressive.glb';
const CROWD = [KNIGHT, ROBOT, 'gdquest-mannequiny/mannequiny-0.3.0.glb', 'mesh2motion/human-female.glb'];

const millimetres = (metres: number): string => `${Number((metres * 1000).toPrecision(2))} mm`;
const read = (name: string): Buffer => readFileSync(join(folder, name));
const play = (name: string): Promise<Playback> => playback(read(name));
const command = (recipe: string): string[] => [...MOTIONQC, 'build', `${recipe}.json`, '--no-sheets'];

/** Copies a corpus file into the working folder, and returns its name there. */
function take(path: string): string {
  copyFileSync(corpusPath('corpus', path), join(folder, basename(path)));
  return basename(path);
}

/** Writes a recipe and builds it. Without `tiers`, into one file that has the recipe's name. */
function build(name: string, recipe: object): Cost {
  const whole = { version: 1, tiers: { hero: { out: `${name}.glb` } }, ...recipe };
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(whole));
  return timed(command(name));
}

async function splitKnight(): Promise<string[]> {
  const knight = await createIO().readBinary(read(take(KNIGHT)));
  const pieces = {
    body: await cutOut(knight, (name) => !/Helmet|Cape/.test(name)),
    helmet: await cutOut(knight, (name) => name === 'Knight_Helmet'),
    cape: await cutOut(knight, (name) => name === 'Knight_Cape'),
    clips: await cutOut(knight, () => false, { clips: true }),
  };
  for (const [name, piece] of Object.entries(pieces)) writeFileSync(join(folder, `${name}.glb`), await writeGlb(piece));
  build('joined', { body: 'body.glb', parts: ['helmet.glb', 'cape.glb'], clips: ['clips.glb'] });
  const joined = await play('joined.glb');
  const gap = playedGap(await play(basename(KNIGHT)), joined);
  return [`Knight from four files: ${joined.json.skins?.length} skin, ${joined.clips.length} clips`, millimetres(gap)];
}

async function bakedRobot(): Promise<string[]> {
  build('baked', { body: take(ROBOT), morphs: { bake: { Surprised: 0.6 } } });
  const original = await play(basename(ROBOT));
  const gap = playedGap(original, await play('baked.glb'), 5, () =>
    original.scene.traverse((object) => (object as Mesh).morphTargetInfluences?.splice(0, 3, 0, 0.6, 0)),
  );
  return ['RobotExpressive with `Surprised` baked at 0.6', millimetres(gap)];
}

async function threeFormats(): Promise<string[]> {
  build('formats', {
    body: take('ozz-proanimationbank/arnaud.fbx'),
    clips: [
      { from: take('ozz-proanimationbank/run.fbx'), name: 'Run' },
      { from: take('cmu-walk/07_01.bvh'), name: 'Walk', findLoop: true, rootMotion: 'remove' },
    ],
  });
  const gap = await gapBetweenEngines(read('formats.glb'), await play('formats.glb'));
  return ['FBX body, FBX clip and BVH take: Babylon.js against three.js', millimetres(gap)];
}

async function crowdTier(path: string, at: number): Promise<(string | number)[]> {
  const body = take(path);
  const { json } = await play(body);
  const indices = (json.meshes ?? []).flatMap(({ primitives }) => primitives.map((own) => own.indices ?? -1));
  const triangles = indices.reduce((sum, index) => sum + (json.accessors?.[index].count ?? 0) / 3, 0);
  const out = `crowd-${at}.glb`;
  const crowd = { out, triangles: Math.floor(triangles / 3), textureSize: 256, influences: 4, meshopt: true };
  build(`crowd-${at}`, { body, tiers: { crowd } });

  const { costs, steps, movedMillimetres }: BuildReceipt = JSON.parse(read(`${out}.receipt.json`).toString());
  const mean = steps.find(({ step }) => step === 'triangles')?.meanMillimetres;
  const { issues } = await validateBytes(new Uint8Array(read(out)));
  return [
    `${body}, ${json.animations?.length ?? 0} clips`,
    `${costs.triangles} of ${triangles}`,
    percent(costs.bytes, statSync(join(folder, body)).size),
    `${movedMillimetres} mm, ${mean} mm`,
    issues.messages.filter(({ severity }) => severity === 0).length,
  ];
}

printTable(['Build', 'Furthest apart'], [await splitKnight(), await bakedRobot(), await threeFormats()]);

const rows = [];
for (const [at, path] of CROWD.entries()) rows.push(await crowdTier(path, at));
printTable(['Character', 'Triangles', 'Bytes', 'Surface moved: most, mean', 'Validator errors'], rows);

const [unchanged, start] = compared([command('joined'), [...MOTIONQC, '--version']]);
printTable(
  ['Knight from four files', 'Cost'],
  [
    ['From nothing', shown(timed([...command('joined'), '--force']))],
    ['With nothing changed', shown(unchanged)],
    ['`motionqc --version`, for comparison', shown(start)],
  ],
);
