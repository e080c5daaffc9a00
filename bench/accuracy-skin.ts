import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { MORPH_DEFECTS } from '../fixtures/morph-defects.js';
import { PROP_DEFECTS } from '../fixtures/prop-defects.js';
import { SKIN_DEFECTS } from '../fixtures/skin-defects.js';
import { type SkinSite, siteIn } from '../fixtures/skin-site.js';
import { SURFACE_DEFECTS } from '../fixtures/surface-defects.js';
import { BUILT_IN_RULES } from '../src/core/config/rules.js';
import { mergeLayers } from '../src/core/config/settings.js';
import { judgeClip } from '../src/core/gate/judge.js';
import { fileSubject, runFileRules } from '../src/core/gate/judge-file.js';
import { type OpenFile, openClip, openFile } from '../src/core/gate/open.js';
import type { Finding } from '../src/core/gate/report.js';
import type { Model } from '../src/core/motion/model.js';
import { Character } from '../src/core/rig/character.js';
import { SEVERITY_RANK, type Severity } from '../src/core/rules/api/finding.js';
import { corpusFiles, corpusPath, percent, printTable, recommendedProject } from './corpus.js';

// Seeds faults of skins, normals, props and morphs into published characters, and counts what is found. docs/accuracy.md has the method.

const DEFECTS = { ...SKIN_DEFECTS, ...MORPH_DEFECTS, ...SURFACE_DEFECTS, ...PROP_DEFECTS };

/** What a character must be, to take a fault. A robot of rigid parts has no skin to damage. */
type Build = 'any' | 'skinned' | 'humanoid' | 'skinned humanoid';

const CHARACTERS: [path: string, gait: RegExp, build: Build][] = [
  ['corpus/quaternius-ual/AnimationLibrary_Godot_Standard.gltf', /^Walk_Loop/, 'skinned humanoid'],
  ['corpus/kaykit-adventurers/Knight.glb', /^Walking_A/, 'skinned humanoid'],
  ['corpus/gdquest-mannequiny/mannequiny-0.3.0.glb', /^run/, 'skinned humanoid'],
  ['corpus/khronos-samples/CesiumMan/glTF-Binary/CesiumMan.glb', /./, 'skinned humanoid'],
  ['wild/bevy-anim-graph/character_rigged.glb', /^Walk/, 'skinned humanoid'],
  ['wild/playcanvas/lumberjack.glb', /^Walk/, 'skinned humanoid'],
  ['corpus/threejs/RobotExpressive.glb', /^Walking/, 'humanoid'],
  ['wild/godot-demos/player.glb', /^run/, 'skinned'],
  ['wild/sketchbook/boxman.glb', /^run/, 'skinned'],
  ['corpus/kenney-platformer/character.glb', /^walk/, 'any'],
  ['corpus/khronos-samples/Fox/glTF-Binary/Fox.glb', /^Walk/, 'skinned'],
  ['corpus/mesh2motion/horse-animations.glb', /^Walk/i, 'skinned'],
  ['corpus/mesh2motion/spider-animations.glb', /^Walk/i, 'skinned'],
];

type Seed = [defect: keyof typeof DEFECTS, title: string, amounts: number[], severity: Severity, needs: Build];

const SEEDS: Record<string, Seed[]> = {
  'skin-tear': [
    ['leftBehind', 'Vertices left on a still joint (share of a limb)', [0.05, 0.3, 1], 'error', 'skinned'],
    ['noWeight', 'Vertices with no weight (share)', [0.05, 0.3, 1], 'error', 'skinned'],
    ['wrongJoint', 'Vertices on a far joint (share)', [0.05, 0.3, 1], 'error', 'skinned'],
    ['strayWeight', 'Stray weight of a far joint (weight)', [0.4, 0.6, 0.8], 'warning', 'skinned'],
    ['jointsShifted', 'Joint indices shifted (places)', [1, 2, 5], 'error', 'skinned'],
    ['bindsShifted', 'Bind matrices out of order (places)', [1, 2, 5], 'error', 'skinned'],
    ['bindsMiswritten', 'Bind matrices left out, not inverted, transposed', [0, 1, 2], 'error', 'skinned'],
    ['bindsInOtherUnit', 'Bind matrices in another unit (factor)', [0.01, 2.54, 100], 'error', 'skinned'],
    ['meshTurned', 'Mesh turned against its skeleton (degrees)', [45, 90, 180], 'error', 'skinned'],
    ['meshOffset', 'Mesh beside its skeleton (heights)', [0.5, 1, 2], 'error', 'skinned'],
    ['noSkin', 'Skin dropped, all on the hips, all on a still joint', [0, 1, 2], 'error', 'skinned'],
    ['partUnparented', 'Part with no parent (radius in heights)', [0.02, 0.06, 0.15], 'error', 'any'],
    ['partOnWrongJoint', 'Part on the wrong joint (radius in heights)', [0.02, 0.06, 0.15], 'error', 'skinned'],
    ['hatAtFeet', 'Hat on the head’s joint, at the feet (radius in heights)', [0.02, 0.06, 0.15], 'error', 'skinned'],
    ['garmentUnweighted', 'Garment with no skin, no weights, a still joint', [0, 1, 2], 'error', 'skinned humanoid'],
    ['seamsOpen', 'Seams with other weights on each side (one side, both)', [0, 1], 'warning', 'skinned'],
    ['candyWrap', 'Forearm rolled (degrees)', [170, 180, 190], 'error', 'skinned humanoid'],
  ],
  'mesh-surface': [
    ['normalsTurned', 'Normals turned (degrees)', [90, -90, 180], 'error', 'any'],
    ['normalsMirrored', 'Normals negated (axes)', [1, 2, 3], 'error', 'any'],
    ['normalsLost', 'Normals zero, shuffled, all one way', [0, 1, 2], 'warning', 'any'],
    ['insideOut', 'Faces reversed, with normals, on one side', [0, 1, 2], 'error', 'any'],
    ['facesReversed', 'Faces reversed (one in)', [2, 5, 10], 'warning', 'any'],
    ['facesMissing', 'Faces missing (one in)', [2, 5, 10], 'warning', 'any'],
    ['skeletonMirrored', 'Skeleton mirrored without its mesh', [1], 'warning', 'skinned'],
    ['offsetsShuffled', 'Morph offsets shuffled (reach in heights)', [0.005, 0.02, 0.05], 'warning', 'any'],
    ['morphNormalsWrong', 'Morph normals zeroed, reversed', [-1, -2], 'warning', 'any'],
  ],
  'held-prop': [
    ['propLate', 'Prop late (frames)', [-1, 2, 4], 'warning', 'humanoid'],
    ['propBeside', 'Prop beside its hand (heights)', [0.2, 0.3, 0.5], 'warning', 'humanoid'],
    ['propUnbaked', 'Prop left where it rests', [1], 'warning', 'humanoid'],
  ],
  'self-intersection': [
    ['armsThroughTrunk', 'Arms in the trunk (share of the way)', [0.7, 0.85, 1], 'warning', 'humanoid'],
    ['legsCrossed', 'One leg in the other (share of the clip)', [0.3, 0.6, 1], 'warning', 'humanoid'],
  ],
  'morph-weight': [
    ['weightScaled', 'Weights on another scale (full weight)', [10, 100, -100], 'error', 'any'],
    ['restWeightScaled', 'Rest weight on another scale', [10, 50, 100], 'error', 'any'],
    ['weightSpike', 'Spike in a weight', [0.5, 1, 3], 'warning', 'any'],
    ['weightSeam', 'Seam in a weight', [0.3, 0.6, 1], 'warning', 'any'],
    ['absoluteTarget', 'Target stored as positions (weight)', [0.2, 0.5, 1], 'error', 'any'],
    ['targetInOtherUnit', 'Target in another unit (factor)', [39.37, 100, 1000], 'error', 'any'],
  ],
};

const RULES = BUILT_IN_RULES.filter(({ id }) => id in SEEDS);

/** What some rules find in the file, and in its first clip. */
async function findingsIn(sound: OpenFile, model: Model, rules = RULES): Promise<Finding[]> {
  const file = { ...sound, model, character: new Character(model, sound.character.path) };
  // A gait is a loop, whatever a character calls it.
  const { clip, settings } = openClip(
    { ...file, layers: [...file.layers, { kind: 'loop', folder: '/', rules: {} }] },
    model.clips[0],
  );
  const { findings } = await runFileRules(await fileSubject(project, file), rules, mergeLayers(file.layers));
  return [...judgeClip(clip, rules, settings).findings, ...findings];
}

const { values: flags } = parseArgs({
  options: { misses: { type: 'boolean' }, only: { type: 'string', default: '' } },
});
const project = await recommendedProject();

const subjects: { file: OpenFile; site: SkinSite; build: Build; before: Finding[] }[] = [];
for (const [path, gait, build] of CHARACTERS) {
  const file = await openFile(project, corpusPath(path));
  const [walk] = file.model.clips.filter(({ name }) => gait.test(name));
  // A prop is judged against another clip.
  const model = { ...file.model, clips: [walk, { ...walk, name: `${walk.name} again` }] };
  subjects.push({ file, site: siteIn(model), build, before: await findingsIn(file, model) });
}

const total = { caught: 0, trials: 0 };
const rows: (string | number)[][] = [];
for (const [rule, seeds] of Object.entries(SEEDS)) {
  const rules = RULES.filter(({ id }) => id === rule);
  for (const [defect, title, amounts, severity, needs] of seeds.filter(([own]) => new RegExp(flags.only).test(own))) {
    const isEnough = (finding: Finding): boolean =>
      finding.rule === rule && SEVERITY_RANK[finding.severity] >= SEVERITY_RANK[severity];
    const takers = subjects.filter(
      ({ build, before }) => (needs === 'any' || build.includes(needs)) && !before.some(isEnough),
    );
    const counts = amounts.map(() => 0);
    for (const [at, amount] of amounts.entries()) {
      for (const { file, site } of takers) {
        const found = await findingsIn(file, DEFECTS[defect](site, amount), rules);
        if (found.some(isEnough)) counts[at]++;
        else if (flags.misses)
          console.error(
            `missed ${defect} ${amount} in ${basename(file.asset.path)}: ${found[0]?.message ?? 'nothing'}`,
          );
      }
      total.caught += counts[at];
      total.trials += takers.length;
    }
    rows.push([title, rule, severity, amounts.join(', '), takers.length, counts.join(', ')]);
  }
}
printTable(['Fault', 'Rule', 'At least', 'Amounts', 'Rigs', 'Caught at each amount'], rows);
console.log(`Caught: ${total.caught} of ${total.trials} (${percent(total.caught, total.trials)})\n`);

const untouched = { clips: 0, warnings: 0, blocked: [] as string[] };
for (const path of flags.only ? [] : corpusFiles('**/*.{glb,gltf,fbx}', '../wild/**/*.glb')) {
  const file = await openFile(project, path);
  for (const keys of file.model.parts.length > 0 ? file.model.clips : []) {
    const { clip, settings } = openClip(file, keys);
    const { findings, verdict } = judgeClip(clip, RULES, settings);
    untouched.clips++;
    untouched.warnings += findings.filter(({ severity }) => severity === 'warning').length;
    if (verdict === 'fail') untouched.blocked.push(`${basename(path)}: ${keys.name} (${findings[0].message})`);
  }
}
console.log(`Untouched clips with a mesh: ${untouched.clips}, with ${untouched.warnings} warnings`);
console.log([`Blocked: ${untouched.blocked.length}`, ...untouched.blocked].join('\n  '));
