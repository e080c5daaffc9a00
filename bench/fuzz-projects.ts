import { createCharacter } from '../fixtures/character.js';
import { ENGINE_PROJECTS } from '../fixtures/engines/projects.js';
import { godotBinaries, RARE_PARTS } from '../fixtures/engines/rare-parts.js';
import { memoryPlatform } from '../src/core/base/memory-platform.js';
import type { Platform } from '../src/core/base/platform.js';
import { checkFile } from '../src/core/commands/check/check.js';
import { checkSet } from '../src/core/commands/check/check-set.js';
import { type Config, loadConfig } from '../src/core/config/config.js';
import { readEngineProject } from '../src/core/engines/read-project.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { openProject } from '../src/core/gate/project.js';
import { stateSetSchema } from '../src/core/gate/report.js';
import { declaredSets } from '../src/core/gate/set-files.js';
import type { StateSet } from '../src/core/states/state-set.js';
import { mutateBytes, mutateJson, mutateNumber, pick, type Random, runCases, type Tally } from './fuzzing.js';

/** Judging costs ten times what reading does, so of the projects that can be read, one in so many is judged. */
const JUDGED_EVERY = 4;

const NO_PICTURES = { sheets: false, reviews: false, model: false };

const blend = [
  { clip: 'Walk', at: [0, 1], offset: 3 },
  { clip: 'WalkForward', at: [1, 2], speed: 1.5 },
];
const DECLARED = {
  files: ['*.glb'],
  default: 'move',
  crossfade: 0.1,
  states: { move: { blend, loop: true }, wave: { clip: 'Wave', file: 'hero.glb', range: [2, 24], speed: -1 } },
  transitions: [
    { from: '*', to: 'wave', entry: 4 },
    { from: 'wave', to: 'move', exit: 'end', crossfade: 0 },
  ],
};

/** Drops a line, or copies it to another place, as a bad merge does. */
function mutateLines(text: string, random: Random): Buffer {
  const lines = text.split('\n');
  const [from, to] = [random(), random()].map((share) => Math.floor(share * lines.length));
  return Buffer.from((random() < 0.5 ? lines.toSpliced(from, 1) : lines.toSpliced(to, 0, lines[from])).join('\n'));
}

/** Puts one word in place of another that looks like it, which keeps the syntax and crosses the references. */
function mutateWord(text: string, random: Random): Buffer {
  const words = [...text.matchAll(/\w+/g)];
  const { index, 0: old } = pick(words, random);
  const alike = words.filter(([word]) => word[0] === old[0]);
  return Buffer.from(text.slice(0, index) + pick(alike, random)[0] + text.slice(index + old.length));
}

const MUTATIONS = [
  mutateNumber,
  mutateLines,
  mutateWord,
  (text: string, random: Random) => mutateBytes(Buffer.from(text), random),
];

/** Runs seeded mutations of engine projects, and of a config's state set, through the readers and the state rules. */
export async function fuzzProjects(cases: number, firstSeed: number): Promise<Tally> {
  const glb = await writeGlb(createCharacter(['Idle', 'Walk', 'WalkForward', 'Wave'], { mesh: 'tiny' }));
  const projects = (['godot', 'unity', 'unreal'] as const).flatMap((engine): Record<string, string | Buffer>[] => [
    ENGINE_PROJECTS[engine](),
    { ...ENGINE_PROJECTS[engine](), ...RARE_PARTS[engine]() },
  ]);
  projects.push(godotBinaries());
  const platformOf = (files: Record<string, string | Buffer>): Platform =>
    memoryPlatform(
      Object.entries({ ...files, 'hero.glb': glb }).map(([name, own]) => ({ name, bytes: Buffer.from(own) })),
    );
  const plain = await loadConfig(platformOf({}), {});

  // Most mutations that can be read at all leave the sets as some earlier case had them.
  const judged = new Set<string>();
  const judge = async (platform: Platform, config: Config, sets: StateSet[]): Promise<void> => {
    for (const set of sets) {
      const key = JSON.stringify([config.layers.filter(({ isDerived }) => isDerived), set]);
      if (judged.has(key)) continue;
      judged.add(key);
      const pictures = { sheets: true, reviews: true, model: false };
      const { report } = await checkSet(await openProject(platform, config), { set, pictures });
      stateSetSchema.parse(JSON.parse(JSON.stringify(report)));
    }
  };

  return runCases(cases, firstSeed, async (seed, random) => {
    const project = projects.at(seed % (projects.length + 1));
    if (project) {
      const name = pick(Object.keys(project), random);
      const own = project[name];
      const mutated = typeof own === 'string' ? pick(MUTATIONS, random)(own, random) : mutateBytes(own, random);
      const platform = platformOf({ ...project, [name]: mutated });
      const { layers, sets, stores } = await readEngineProject(platform, '.');
      if (Math.floor(seed / (projects.length + 1)) % JUDGED_EVERY > 0) return;
      const config = { ...plain, layers: [...layers, ...plain.layers] };
      // The keys in an engine's own file are read only when it is opened.
      for (const path of stores) await checkFile(await openProject(platform, config), { path, pictures: NO_PICTURES });
      return judge(platform, config, sets);
    }
    const platform = platformOf({ 'motionqc.config.json': `{"stateSets":{"hero":${mutateJson(DECLARED, random)}}}` });
    const config = await loadConfig(platform, {});
    return judge(platform, config, declaredSets(platform, config));
  });
}
