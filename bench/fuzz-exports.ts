import { createCharacter } from '../fixtures/character.js';
import { fbxCharacter } from '../fixtures/fbx.js';
import { fbxCrane, legacyCrane } from '../fixtures/fbx-crane.js';
import { asciiFbx, binaryFbx } from '../fixtures/fbx-records.js';
import { withMorphs } from '../fixtures/parts.js';
import { memoryPlatform } from '../src/core/base/memory-platform.js';
import { editClips } from '../src/core/commands/edit/edit-clips.js';
import type { ClipEdits } from '../src/core/commands/edit/options.js';
import { loadConfig } from '../src/core/config/config.js';
import { exportModel } from '../src/core/export/export.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { writeAsset } from '../src/core/formats/write.js';
import { openFile } from '../src/core/gate/open.js';
import { openProject } from '../src/core/gate/project.js';
import { runCases, type Tally } from './fuzzing.js';
import { mutateFile, mutateGlb, mutateRecords, pick, type Random } from './mutations.js';
import { beyondTakes, changedRecords } from './oracles/fbx-records.js';

const EDITS: ClipEdits[] = [
  {},
  { smooth: true },
  { speed: 1.5 },
  { fps: 24 },
  { frames: [2, 8] },
  { additive: 'rest' },
  { keep: 'W*', rename: 'W*=a "b";\nc' },
  { rootMotion: 'extract' },
];

/** Runs seeded mutations of FBX through an edit and back to FBX, and of GLB to FBX and BVH. */
export async function fuzzExports(cases: number, firstSeed: number): Promise<Tally> {
  const scenes = [fbxCrane(), fbxCrane(), legacyCrane(), fbxCharacter({ Walk: 'WalkForward' }, { mesh: false })];
  const glb = await writeGlb(withMorphs(createCharacter(['Walk'], { mesh: 'tiny' }), { Smile: [0.01, 0, 0] }));
  const fbx = (random: Random): Uint8Array => {
    const [records, encode] = [pick(scenes, random), pick([binaryFbx, asciiFbx], random)];
    if (random() < 0.6) return encode(mutateRecords(records, random));
    return mutateFile(encode === asciiFbx ? Buffer.from(encode(records)).toString() : encode(records), random);
  };
  const config = await loadConfig(memoryPlatform([]), {});

  return runCases(cases, firstSeed, async (seed, random) => {
    const isFbx = seed % 8 > 0;
    const [path, bytes] = isFbx ? ['case.fbx', fbx(random)] : ['case.glb', mutateGlb(glb, random)];
    const platform = memoryPlatform([{ name: path, bytes: new Uint8Array(bytes) }]);
    const project = await openProject(platform, config);
    const file = await openFile(project, path);
    const edits = pick(EDITS, random);
    const { asset, model } = isFbx ? await editClips(project, file, edits) : file;
    const format = isFbx ? 'fbx' : pick(['fbx', 'bvh'] as const, random);
    const job = { glb: await writeAsset(asset, model), format, origin: { path, reading: {} } };
    const written = await exportModel(platform, job);
    const changed = written.exported.isRewritten ? beyondTakes(changedRecords(bytes, written.bytes)) : [];
    const spoilt = changed.filter((type) => !(edits.fps && ['GlobalSettings', 'Version5'].includes(type)));
    if (spoilt.length > 0) throw new Error(`The rewriting changed records of type ${spoilt.join(', ')}`);
  });
}
