import { join } from 'node:path';
import { inspect } from '../src/node/commands/inspect.js';
import { writeJson } from '../src/node/output.js';
import { corpusFiles, printTable } from './corpus.js';
import { compared, folder, MOTIONQC, shown } from './timing.js';

// npm run bench:sets: what a set of 50 states and 200 transitions adds to a check of Knight.

const [STATES, WAYS_OUT] = [50, 4];
const [knight] = corpusFiles('**/Knight.glb');
const clips = (await inspect(knight)).files[0].clips.filter(({ kind }) => kind !== 'pose');
const blend = ['Idle', 'Walking_A', 'Running_A'].map((clip, at) => ({ clip, at }));
const names = Array.from({ length: STATES }, (_, at) => `state${at}`);
const states = Object.fromEntries(
  names.map((name, at) => [name, at % 10 === 0 ? { blend } : { clip: clips[at].name }]),
);

/** Every transition may start at any moment, which is the most work. A cut that pops also has its remedy searched for. */
function setWith(crossfade: number): object {
  const transitions = names.flatMap((from, at) =>
    Array.from({ length: WAYS_OUT }, (_, way) => ({ from, to: names[(at + 1 + 7 * way) % STATES] })),
  );
  return { stateSets: { knight: { files: [knight], crossfade, states, transitions } } };
}

const configs = { 'No set': {}, 'Fades of 0.2 s': setWith(0.2), Cuts: setWith(0) };
for (const [at, config] of Object.values(configs).entries()) await writeJson(join(folder, `${at}.json`), config);
const commands = Object.keys(configs).map((_, at) => [
  ...MOTIONQC,
  'check',
  knight,
  '--no-sheets',
  '--no-cache',
  '--config',
  `${at}.json`,
]);
printTable(Object.keys(configs), [compared(commands, 5).map(shown)]);
