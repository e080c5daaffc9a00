import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bvhClip } from '../fixtures/bvh.js';
import { createCharacter } from '../fixtures/character.js';
import { fbxCharacter } from '../fixtures/fbx.js';
import { asciiFbx, binaryFbx } from '../fixtures/fbx-records.js';
import { seededRandom } from '../fixtures/random.js';
import { toErrorRecord } from '../src/core/base/errors.js';
import { loadConfig } from '../src/core/config/config.js';
import { splitContainer } from '../src/core/formats/gltf/container.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { writeAsset } from '../src/core/formats/write.js';
import { judgeFile } from '../src/core/gate/judge-file.js';
import { openBytes } from '../src/core/gate/open.js';
import { openProject } from '../src/core/gate/project.js';
import { reportSchema } from '../src/core/gate/report.js';
import { planPictures } from '../src/core/pictures/file-pictures.js';
import { nodePlatform } from '../src/node/platform.js';
import { runningSeed } from './fuzz-watchdog.js';
import { mutateBytes, mutateGlb, mutateJson, mutateNumber, mutateRecords, type Random } from './mutations.js';
import { playback } from './oracles/playback.js';

const CONFIG = {
  version: 1,
  extends: 'recommended',
  loops: ['Walk*'],
  budgets: { small: { triangles: 10 } },
  rules: { jitter: 'off', floating: { severity: 'error', maxGap: 0.1 } },
  overrides: [
    {
      files: '**/*.glb',
      budget: 'small',
      requiredClips: ['Walk', { name: 'Run', loop: true }],
      rigMap: 'unreal-4',
      props: 'Sword',
      size: 2,
    },
    { clips: 'Walk', speed: 1, floor: 0.1, kind: 'loop' },
  ],
};

export interface Tally {
  /** Cases by their error's code, or "result". */
  outcomes: Record<string, number>;
  failures: string[];
  /** In milliseconds of processor time. */
  slowest: { seed: number; time: number };
}

/** Runs a case for each seed, and counts how they end. */
export async function runCases(
  cases: number,
  firstSeed: number,
  runCase: (seed: number, random: Random) => Promise<void>,
): Promise<Tally> {
  const tally: Tally = { outcomes: {}, failures: [], slowest: { seed: firstSeed, time: 0 } };
  for (let seed = firstSeed; seed < firstSeed + cases; seed++) {
    Atomics.store(runningSeed, 0, seed);
    const started = process.cpuUsage();
    let outcome = 'result';
    try {
      await runCase(seed, seededRandom(seed));
    } catch (error) {
      const { code, message } = toErrorRecord(error);
      const place = error instanceof Error && error.stack?.split('\n').find((line) => line.includes('/src/'));
      outcome = code;
      // These two codes mean that motionqc itself stumbled.
      if (code === 'INTERNAL' || code === 'RULE_FAILED')
        tally.failures.push(`seed ${seed}: ${message.slice(0, 200)} ${place || ''}`);
    }
    const { user, system } = process.cpuUsage(started);
    tally.outcomes[outcome] = (tally.outcomes[outcome] ?? 0) + 1;
    if ((user + system) / 1000 > tally.slowest.time) tally.slowest = { seed, time: (user + system) / 1000 };
  }
  return tally;
}

/** Bytes. An FBX's footer and a BVH's last digits can go without loss. */
const HARMLESS_CUT = 200;

/** Throws if a file that passed is the first part of a whole one, or if three.js cannot play it to finite places. */
async function confirmPass(bytes: Uint8Array, wholes: Uint8Array[], glb: Uint8Array): Promise<void> {
  const isCut = (whole: Uint8Array): boolean =>
    bytes.length < whole.length - HARMLESS_CUT && Buffer.compare(bytes, whole.subarray(0, bytes.length)) === 0;
  if (wholes.some(isCut)) throw new Error('False pass: the file is cut short');
  const player = await playback(glb);
  for (const [clip, { duration }] of player.clips.entries())
    for (const share of [0, 0.3, 0.7, 1]) {
      player.seek(clip, share * duration);
      const box = player.bounds();
      const places = [
        ...player.nodes.map((_, node) => player.position(node)),
        ...(box.isEmpty() ? [] : [box.min, box.max]),
      ];
      if (!places.every((place) => Number.isFinite(place.lengthSq())))
        throw new Error('False pass: three.js has a joint or a vertex at no number');
    }
}

/** Runs seeded mutations of small fixtures through the readers, the rules and the config. `folder` is for scratch. */
export async function fuzz(cases: number, firstSeed: number, folder: string): Promise<Tally> {
  const glb = await writeGlb(createCharacter(['Walk'], { mesh: 'tiny' }));
  const { json, bin = new Uint8Array() } = splitContainer(glb);
  const gltf = {
    ...json,
    buffers: [
      { byteLength: bin.length, uri: `data:application/octet-stream;base64,${Buffer.from(bin).toString('base64')}` },
    ],
  };
  const records = fbxCharacter({ Walk: 'Walk' }, { mesh: 'tiny' });
  const [binary, ascii, bvh] = [binaryFbx(records), Buffer.from(asciiFbx(records)).toString(), bvhClip('Walk')];
  const models: ((random: Random) => Uint8Array)[] = [
    (random) => mutateBytes(glb, random),
    (random) => mutateJson(gltf, random),
    (random) => mutateGlb(glb, random),
    (random) => mutateBytes(binary, random),
    (random) => binaryFbx(mutateRecords(records, random)),
    (random) => mutateBytes(Buffer.from(ascii), random),
    (random) => mutateNumber(ascii, random),
    (random) => mutateBytes(Buffer.from(bvh), random),
    (random) => mutateNumber(bvh, random),
  ];
  const wholes = [glb, binary, Buffer.from(ascii), Buffer.from(bvh)];
  const path = join(folder, 'case.glb');
  const configPath = join(folder, 'config.json');
  const plain = await loadConfig(nodePlatform, { rules: 'recommended' });

  return runCases(cases, firstSeed, async (seed, random) => {
    const mutate = [...models, undefined][seed % (models.length + 1)];
    if (!mutate)
      writeFileSync(
        configPath,
        random() < 0.7 ? mutateJson(CONFIG, random) : mutateBytes(Buffer.from(JSON.stringify(CONFIG)), random),
      );
    const config = mutate ? plain : await loadConfig(nodePlatform, { config: configPath });
    const bytes = new Uint8Array(mutate ? mutate(random) : glb);
    const project = await openProject(nodePlatform, config);
    const file = await openBytes(project, bytes, path);
    const report = await judgeFile(project, file);
    await planPictures(project, file, report, { sheets: true, reviews: true, model: false });
    reportSchema.shape.files.element.parse(JSON.parse(JSON.stringify(report)));
    if (report.verdict === 'pass')
      await confirmPass(bytes, wholes, report.format === 'glb' ? bytes : await writeAsset(file.asset, file.model));
  });
}
