import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCharacter } from '../fixtures/character.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { printTable } from './corpus.js';
import { folder, MOTIONQC, timed } from './timing.js';

// npm run bench:project [-- MODELS]: what reading a project adds to a run in which every model is cached, in CPU time.

const MODELS = Number(process.argv[2] ?? 1000);
const [IN_FOLDER, ROUNDS, TARGET] = [20, 5, 2];

/** A Godot game whose models each have import settings and a scene. */
async function writeGame(): Promise<void> {
  const model = await writeGlb(createCharacter(['Walk']));
  const settings =
    '[remap]\nimporter="scene"\n[params]\n_subresources={"animations":{"Walk":{"settings/loop_mode":1}}}\n';
  writeFileSync(join(folder, 'project.godot'), 'config_version=5\n');
  for (let at = 0; at < MODELS; at++) {
    const path = `art/${Math.floor(at / IN_FOLDER)}/model${at}`;
    const scene = `[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://${path}.glb" id="1"]\n[node name="Model" instance=ExtResource("1")]\n`;
    mkdirSync(join(folder, path, '..'), { recursive: true });
    for (const [ending, content] of Object.entries({ glb: model, 'glb.import': settings, tscn: scene }))
      writeFileSync(join(folder, `${path}.${ending}`), content);
  }
}

await writeGame();
const commands = [['.'], ['--project', '.']].map((args, at) => [
  ...[...MOTIONQC, 'check', ...args],
  ...['--no-sheets', '--no-html', '--jobs', '1', '--cache-dir', `.cache${at}`],
]);
const cold = commands.map((command) => timed(command).cpuSeconds);
const rounds = Array.from({ length: ROUNDS }, () => commands.map((command) => timed(command).cpuSeconds));
const cached = commands.map((_, at) => rounds.map((round) => round[at]).sort((a, b) => a - b)[ROUNDS >> 1]);
const rowOf = (name: string, [without, withProject]: number[], target = ''): string[] => [
  name,
  ...[without, withProject].map((seconds) => `${seconds.toFixed(2)} s`),
  (withProject / without).toFixed(2),
  target,
];
printTable(
  [`${MODELS} models, CPU time`, 'Without `--project`', 'With', 'Ratio', 'Target'],
  [rowOf('First run', cold), rowOf('Cached', cached, String(TARGET))],
);
if (cached[1] > TARGET * cached[0]) process.exitCode = 1;
