import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { MORPH_DEFECTS } from '../fixtures/morph-defects.js';
import { SKIN_DEFECTS } from '../fixtures/skin-defects.js';
import { type SkinSite, siteIn } from '../fixtures/skin-site.js';
import { BUILT_IN_RULES } from '../src/core/config/rules.js';
import { mergeLayers } from '../src/core/config/settings.js';
import { judgeClip } from '../src/core/gate/judge.js';
import { type OpenFile, openClip, openFile } from '../src/core/gate/open.js';
import type { Finding } from '../src/core/gate/report.js';
import { SampledClip } from '../src/core/measure/sampled-clip.js';
import type { Model } from '../src/core/motion/model.js';
import { Character } from '../src/core/rig/character.js';
import { SEVERITY_RANK, type Severity } from '../src/core/rules/api/finding.js';
import { corpusFiles, corpusPath, percent, printTable, recommendedProject } from './corpus.js';

// Seeds faults of skins and morphs into published characters, and counts what is found. docs/accuracy.md has the method.

const DEFECTS = { ...SKIN_DEFECTS, ...MORPH_DEFECTS };
const RULES = BUILT_IN_RULES.filter(({ id }) => ['skin-tear', 'self-intersection', 'morph-weight'].includes(id));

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
    ['candyWrap', 'Forearm rolled (degrees)', [170, 180, 190], 'error', 'skinned humanoid'],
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

function findingsIn({ character, layers }: OpenFile, model: Model): Finding[] {
  // A gait is a loop, whatever a character calls it.
  const clip = new SampledClip(new Character(model, character.path), model.clips[0], { kind: 'loop' });
  return judgeClip(clip, RULES, mergeLayers(layers)).findings;
}

const { values: flags } = parseArgs({ options: { misses: { type: 'boolean' } } });
const project = await recommendedProject();

const subjects: { file: OpenFile; site: SkinSite; build: Build; before: Finding[] }[] = [];
for (const [path, gait, build] of CHARACTERS) {
  const file = await openFile(project, corpusPath(path));
  const model = { ...file.model, clips: file.model.clips.filter(({ name }) => gait.test(name)).slice(0, 1) };
  subjects.push({ file, site: siteIn(model), build, before: findingsIn(file, model) });
}

const total = { caught: 0, trials: 0 };
const rows = Object.entries(SEEDS).flatMap(([rule, seeds]) =>
  seeds.map(([defect, title, amounts, severity, needs]) => {
    const isEnough = (finding: Finding): boolean =>
      finding.rule === rule && SEVERITY_RANK[finding.severity] >= SEVERITY_RANK[severity];
    const takers = subjects.filter(
      ({ build, before }) => (needs === 'any' || build.includes(needs)) && !before.some(isEnough),
    );
    const counts = amounts.map((amount) => {
      const caught = takers.filter(({ file, site }) => {
        const found = findingsIn(file, DEFECTS[defect](site, amount));
        if (flags.misses && !found.some(isEnough))
          console.error(
            `missed ${defect} ${amount} in ${basename(file.asset.path)}: ${found[0]?.message ?? 'nothing'}`,
          );
        return found.some(isEnough);
      });
      total.caught += caught.length;
      total.trials += takers.length;
      return caught.length;
    });
    return [title, rule, severity, amounts.join(', '), takers.length, counts.join(', ')];
  }),
);
printTable(['Fault', 'Rule', 'At least', 'Amounts', 'Rigs', 'Caught at each amount'], rows);
console.log(`Caught: ${total.caught} of ${total.trials} (${percent(total.caught, total.trials)})\n`);

const untouched = { clips: 0, warnings: 0, blocked: [] as string[] };
for (const path of corpusFiles('**/*.{glb,gltf,fbx}', '../wild/**/*.glb')) {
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
