import { basename } from 'node:path';
import { AnimationMixer, type Bone, LoopOnce, Object3D, Skeleton, Vector3 } from 'three';
import { retargetClip as threeRetarget } from 'three/addons/utils/SkeletonUtils.js';
import { seededRandom } from '../fixtures/random.js';
import { DEGREES } from '../src/core/base/algebra.js';
import { mean } from '../src/core/base/series.js';
import type { Asset } from '../src/core/formats/asset.js';
import type { Clip } from '../src/core/formats/clip.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { parseAsset, readAsset } from '../src/core/formats/read.js';
import { writeAsset } from '../src/core/formats/write.js';
import { SampledClip } from '../src/core/measure/sampled-clip.js';
import { extractModel } from '../src/core/motion/extract.js';
import { rotationAt } from '../src/core/motion/kinematics.js';
import { Motion } from '../src/core/motion/motion.js';
import { correspond } from '../src/core/retarget/correspondence.js';
import { placementOf } from '../src/core/retarget/placement.js';
import { retargetClip } from '../src/core/retarget/retarget.js';
import { Character } from '../src/core/rig/character.js';
import { humanoidOf } from '../src/core/rig/humanoid.js';
import { referenceOf } from '../src/core/rig/reference-pose.js';
import { LIMB_SEGMENTS, type Role, SIDES } from '../src/core/rig/roles.js';
import { toTPose } from '../src/core/rig/t-pose.js';
import { nodePlatform } from '../src/node/platform.js';
import { corpusFiles, corpusPath, printTable } from './corpus.js';
import { type Playback, playback } from './oracles/playback.js';
import { lineErrors } from './oracles/pose-match.js';
import { soleHeight } from './oracles/soles.js';
import { TABLE_RIGS, tableRig } from './table-rigs.js';

// Limb directions are measured in three.js for both retargeters. docs/accuracy.md has the method.

interface Rigged {
  asset: Asset;
  character: Character;
}

const rigged = (asset: Asset): Rigged => ({
  asset,
  character: new Character(extractModel(asset), asset.path),
});
const read = async (path: string): Promise<Rigged> => rigged(await readAsset(nodePlatform, path));
const open = (glob: string): Promise<Rigged> => read(corpusFiles(glob)[0]);
const play = async ({ asset, character }: Rigged, clips: Clip[]): Promise<Playback> =>
  playback(await writeAsset(asset, { ...character.model, clips }));
const nodeOf = ({ character }: Rigged, player: Playback, role: Role): Object3D =>
  player.nodes[character.model.rig.sourceIndices[character.roles.joints.get(role) as number]];

/** Degrees between the same limb bones of two posed rigs. */
function limbErrors(rigs: Rigged[], players: Playback[]): number[] {
  const { turn } = placementOf(humanoidOf(rigs[0].character), humanoidOf(rigs[1].character));
  return SIDES.flatMap((side) =>
    LIMB_SEGMENTS.map(([from, to]) => {
      const [own, other] = rigs.map((rig, at) => {
        const [start, end] = [from, to].map((part) =>
          nodeOf(rig, players[at], `${side}${part}`).getWorldPosition(new Vector3()),
        );
        return end.sub(start);
      });
      return own.applyQuaternion(turn).angleTo(other) * DEGREES;
    }),
  );
}

/** three.js is given the joint names that motionqc found, which is all that it can be told. */
async function threeErrors(source: Rigged, target: Rigged, clip: Clip): Promise<number[]> {
  const players = [await play(source, [clip]), await play(target, [])];
  const [own, other] = [source, target].map((rig, at) => {
    const skeleton = new Skeleton(
      rig.character.model.rig.joints.map(
        (joint) => players[at].nodes[rig.character.model.rig.sourceIndices[joint]] as Bone,
      ),
    );
    // Its own reset to the bind pose breaks rigs under a scaled node, and they are in that pose already.
    skeleton.pose = () => {};
    return Object.assign(new Object3D().add(players[at].scene), { skeleton });
  });
  const shared = [...target.character.roles.joints.keys()].filter((role) => source.character.roles.joints.has(role));
  const names = Object.fromEntries(
    shared.map((role) => [nodeOf(target, players[1], role).name, nodeOf(source, players[0], role).name]),
  );
  const result = threeRetarget(other, own, players[0].clips[0], {
    names,
    hip: nodeOf(source, players[0], 'hips').name,
  });
  const mixer = new AnimationMixer(other);
  mixer.clipAction(result).setLoop(LoopOnce, 1).play();
  return [0.1, 0.3, 0.5, 0.7, 0.9].flatMap((share) => {
    players[0].seek(0, share * clip.duration);
    mixer.setTime(share * clip.duration);
    return limbErrors([source, target], players);
  });
}

const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

const onto = (source: Rigged, clip: Clip, target: Rigged): Clip =>
  retargetClip(new SampledClip(source.character, clip), target.character, { isCapture: source.asset.format === 'bvh' })
    .clip;

/** The most degrees between two clips of the source, in the world, on the joints that each drive a joint of the target. */
function furthestTurn(source: Rigged, target: Rigged, clip: Clip, other: Clip): number {
  const original = new Motion(source.character.model, clip);
  const returned = new Motion(source.character.model, other, original.timeline);
  const mapped = [...correspond(humanoidOf(source.character), humanoidOf(target.character)).values()].filter(
    ({ share }) => share === 0,
  );
  return largest(
    [...original.timeline.times.keys()].flatMap((frame) => {
      const worlds = [original.worldAt(frame), returned.worldAt(frame)];
      return mapped.map(({ from }) => rotationAt(worlds[0], from).angleTo(rotationAt(worlds[1], from)) * DEGREES);
    }),
  );
}

/** The furthest from the floor that a result's sole is while the source's is planted. */
function worstSole(rigs: Rigged[], players: Playback[], clip: Clip, index: number): number {
  const { times } = new Motion(rigs[0].character.model, clip).timeline;
  // The reference reads bare soles off the rest pose, which a file that was saved posed does not stand in.
  const showsSoles = humanoidOf(rigs[0].character).standsFlat && referenceOf(rigs[0].character).source !== 'motion';
  return largest(
    SIDES.flatMap((side) => {
      const feet = rigs.map((rig, at) => nodeOf(rig, players[at], `${side}Foot`));
      const [own, other] = feet.map((foot, at) =>
        soleHeight(players[at], foot, nodeOf(rigs[at], players[at], `${side}Toes`)),
      );
      const ankleAt = (time: number): Vector3 => {
        players[0].seek(index, time);
        return feet[0].getWorldPosition(new Vector3());
      };
      return [...times].flatMap((time) => {
        const speed = ankleAt(Math.max(time - 0.05, 0)).distanceTo(ankleAt(time + 0.05)) / 0.1;
        for (const player of players) player.seek(index, time);
        // A capture has no soles and no true floor, so there a planted foot is one that is still.
        const isPlanted = showsSoles ? Math.abs(own()) < 0.002 : speed < 0.1;
        return isPlanted ? Math.abs(other()) : [];
      });
    }),
  );
}

/** Over all frames of a clip, the most degrees between the same lines of two played rigs. */
function worstLines(rigs: Rigged[], players: Playback[], clip: Clip, index: number): { body: number; any: number } {
  const [own, other] = rigs.map((rig, at) => ({
    player: players[at],
    clip: index,
    joint: (role: string) => nodeOf(rig, players[at], role as Role),
  }));
  const [from, to] = rigs.map(({ character }) => toTPose(humanoidOf(character)).facing);
  const { times } = new Motion(rigs[0].character.model, clip).timeline;
  const { trunk, shoulders, pelvis, arms, legs } = lineErrors(own, other, [...times], to - from);
  const body = largest([...trunk, ...shoulders, ...pelvis]);
  return { body, any: Math.max(body, largest(arms), largest(legs)) };
}

/** Degrees on each frame for `ours` and `three`. The others have one value a clip, in degrees or metres. */
type Measures = Record<'ours' | 'three' | 'body' | 'floor' | 'linesBack' | 'back', number[]>;

async function measure(source: Rigged, target: Rigged, clips: Clip[]): Promise<Measures> {
  const results = clips.map((clip) => onto(source, clip, target));
  const players = [await play(source, clips), await play(target, results)];
  const ours = clips.flatMap((clip, index) =>
    [...new Motion(source.character.model, clip).timeline.times].flatMap((time) => {
      for (const player of players) player.seek(index, time);
      return limbErrors([source, target], players);
    }),
  );
  const returned = results.map((clip) => onto(target, clip, source));
  const home = [players[0], await play(source, returned)];
  return {
    ours,
    body: clips.map((clip, index) => worstLines([source, target], players, clip, index).body),
    linesBack: clips.map((clip, index) => worstLines([source, source], home, clip, index).any),
    back: clips.map((clip, index) => furthestTurn(source, target, clip, returned[index])),
    floor: clips.map((clip, index) => worstSole([source, target], players, clip, index)),
    three: await threeErrors(source, target, clips.find(({ name }) => name === 'Walk_Loop') ?? clips[0]),
  };
}

const rows: string[][] = [];
function addRow(label: string, ...runs: Measures[]): void {
  const all = (name: keyof Measures): number[] => runs.flatMap((run) => run[name]);
  const spread = (errors: number[]): string => `${mean(errors).toFixed(1)} / ${largest(errors).toFixed(1)}`;
  const within = (values: number[], limit: number): string =>
    `${values.filter((value) => value <= limit).length} of ${values.length}`;
  rows.push([
    label,
    spread(all('ours')),
    spread(all('three')),
    largest(all('body')).toFixed(1),
    `${within(all('floor'), 0.01)}, worst ${(largest(all('floor')) * 100).toFixed(1)} cm`,
    largest(all('linesBack')).toFixed(1),
    `${within(all('back'), 1)}, worst ${largest(all('back')).toFixed(1)}°`,
  ]);
}

const library = await open('quaternius-ual/*.gltf');
const male = 'mesh2motion/human-male.glb';
const humans = ['rocketbox-biped/Male*.fbx', male, 'vrm-cryptovoxels/*.vrm'];
const pairs = [
  ...[...humans, 'kaykit-adventurers/*.glb'].map((to) => ['quaternius-ual/*.gltf', to]),
  ['ozz*/walk.fbx', male],
  ['cmu-walk/*.bvh', male],
];
for (const [from, to] of pairs) {
  const [source, target] = [from.startsWith('quat') ? library : await open(from), await open(to)];
  addRow(
    [source, target].map(({ asset }) => basename(asset.path)).join(' → '),
    await measure(source, target, source.character.model.clips),
  );
}

// The first trip lifts a capture's soles out of its floor, on purpose. These are captures that are level already.
for (const [from] of pairs.slice(-2)) {
  const [capture, body] = [await open(from), await open(male)];
  const levelled = capture.character.model.clips.map((clip) => onto(body, onto(capture, clip, body), capture));
  addRow(`${basename(capture.asset.path)}, once levelled`, await measure(capture, body, levelled));
}

// One walk, written three ways.
for (const name of ['walk', 'walk-bones-along-x', 'walk-bones-along-x-renamed']) {
  const walk = await read(corpusPath('failing', 'mocap', `${name}.bvh`));
  const runs: Measures[] = [];
  for (const human of humans) runs.push(await measure(walk, await open(human), walk.character.model.clips));
  addRow(`${name}.bvh → the three humans`, ...runs);
}

const random = seededRandom(7);
const tables = await Promise.all(
  TABLE_RIGS.map(async (name) =>
    rigged(await parseAsset(nodePlatform, await writeGlb(tableRig(name, random)), `${name}.glb`)),
  ),
);
const sample = library.character.model.clips.filter(({ name }) =>
  ['Walk_Loop', 'Dance_Loop', 'Punch_Cross'].includes(name),
);
const all: Measures[] = [];
for (const source of tables) {
  const clips = sample.map((clip) => onto(library, clip, source));
  for (const target of tables) if (target !== source) all.push(await measure(source, target, clips));
}
addRow('five vendor skeletons, all 20 directions', ...all);
printTable(
  [
    'Pair',
    'Limbs, mean / worst (°)',
    'three.js (°)',
    'Body (°)',
    'Clips with soles within 1 cm',
    'Lines back (°)',
    'Clips with joints back within 1°',
  ],
  rows,
);
