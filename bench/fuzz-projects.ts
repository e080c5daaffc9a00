import { createCharacter } from '../fixtures/character.js';
import { ENGINE_PROJECTS } from '../fixtures/engines/projects.js';
import { godotBinaries, olderGodot, RARE_PARTS, retargetedGodot } from '../fixtures/engines/rare-parts.js';
import { memoryPlatform } from '../src/core/base/memory-platform.js';
import type { Platform } from '../src/core/base/platform.js';
import { checkFile } from '../src/core/commands/check/check.js';
import { checkSet } from '../src/core/commands/check/check-set.js';
import { type Config, loadConfig } from '../src/core/config/config.js';
import { findMentions } from '../src/core/engines/mentions.js';
import { readEngineProject } from '../src/core/engines/read-project.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { openFile } from '../src/core/gate/open.js';
import { openProject } from '../src/core/gate/project.js';
import { stateSetSchema } from '../src/core/gate/report.js';
import { declaredSets } from '../src/core/gate/set-files.js';
import type { StateSet } from '../src/core/states/state-set.js';
import { runCases, type Tally } from './fuzzing.js';
import { mutateFile, mutateJson, pick } from './mutations.js';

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

const CONFIG = 'motionqc.config.json';

/**
 * Runs seeded mutations of engine projects, and of a config's state set, through the readers and the state rules.
 * `only` matches the names of the files to mutate.
 */
export async function fuzzProjects(cases: number, firstSeed: number, only = /./): Promise<Tally> {
  const glb = await writeGlb(createCharacter(['Idle', 'Walk', 'WalkForward', 'Wave'], { mesh: 'tiny' }));
  const projects = (['godot', 'unity', 'unreal'] as const).flatMap((engine): Record<string, string | Buffer>[] => [
    ENGINE_PROJECTS[engine](),
    { ...ENGINE_PROJECTS[engine](), ...RARE_PARTS[engine]() },
  ]);
  projects.push(godotBinaries(), olderGodot(), retargetedGodot(), { [CONFIG]: '' });
  // A long file has more to go wrong in it.
  const targets = projects.flatMap((project) =>
    Object.keys(project)
      .filter((name) => only.test(name))
      .flatMap((name) =>
        Array<[typeof project, string]>(project[name].length > 500 || name === CONFIG ? 6 : 1).fill([project, name]),
      ),
  );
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
    const [project, name] = pick(targets, random);
    if (name === CONFIG) {
      const platform = platformOf({ [CONFIG]: `{"stateSets":{"hero":${mutateJson(DECLARED, random)}}}` });
      const config = await loadConfig(platform, {});
      return judge(platform, config, declaredSets(platform, config));
    }
    const platform = platformOf({ ...project, [name]: mutateFile(project[name], random) });
    const model = { path: 'hero.glb', formerPath: 'hero.glb' };
    findMentions({ today: platform, past: platform }, '.', model, [{ kind: 'clip', name: 'Walk', change: 'lost' }]);
    const { layers, sets, stores } = await readEngineProject(platform, '.');
    const config = { ...plain, layers: [...layers, ...plain.layers] };
    const opened = await openProject(platform, config);
    // The keys in an engine's own file are read only when it is opened.
    const isJudged = seed % JUDGED_EVERY === 0;
    for (const path of stores)
      await (isJudged ? checkFile(opened, { path, pictures: NO_PICTURES }) : openFile(opened, path));
    if (isJudged) await judge(platform, config, sets);
  });
}
