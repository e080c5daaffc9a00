import { DEGREES, Quaternion, Vector3 } from '../base/algebra.js';
import { concatBytes } from '../base/bytes.js';
import { groupBy } from '../base/group.js';
import { highest } from '../base/series.js';
import { count, listed } from '../base/text.js';
import { restValue } from '../edit/keys.js';
import type { ReadOptions } from '../formats/asset.js';
import { parseBvh } from '../formats/bvh/parse.js';
import { inferUnit } from '../formats/bvh/unit.js';
import type { Clip, Track } from '../formats/clip.js';
import { trackMoves } from '../measure/keys.js';
import { positionAt, restWorld, rotationAt } from '../motion/kinematics.js';
import { commonAncestor, keyValue, lineage, type Model, type Rig } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { bodiesOf } from '../rig/bodies.js';
import {
  cannotHold,
  type Draft,
  nameGiver,
  nodesByName,
  noteRenamed,
  type Remarks,
  requirePlayable,
  type Source,
  warnOfLoss,
} from './draft.js';
import { type Angles, anglesOf, type Order } from './euler.js';
import { Sampler } from './sampler.js';

// A BVH joint rests with the world's axes. So each is written by how it has turned from its rest, in the world.

/** Metres. A joint that stays this close to one offset from its parent gets no position channels. */
const FIXED = 2e-5;
/** The usual ZXY first. BVH lists a joint's channels from the last turn to the first. */
const CHANNEL_ORDERS: Order[] = [
  [1, 0, 2],
  [0, 1, 2],
  [2, 0, 1],
  [0, 2, 1],
  [1, 2, 0],
  [2, 1, 0],
];
/** Degrees. An order whose middle angle stays within this is clear of gimbal lock. */
const CLEAR = 75;

interface Joint {
  name: string;
  /** Metres from the parent. */
  offset: Vector3;
  /** Three numbers a frame: metres, and degrees about X, Y and Z. An End Site has no angles. */
  positions?: Float32Array;
  turns?: { order: Order; angles: Float32Array };
  children: Joint[];
}

function onlyClip({ clips }: Model): Clip {
  if (clips.length === 1) return clips[0];
  const names = clips.map(({ name }) => name);
  throw cannotHold(
    `BVH holds one clip, and the result has ${clips.length > 0 ? `${clips.length}: ${listed(names)}` : 'none'}.`,
    clips.length > 0 ? 'Choose one with --keep NAME, as in "motionqc edit", or write .fbx.' : 'Write .fbx or .glb.',
  );
}

/** The joints of the one character that the clip moves, and the nodes between them, parents first. */
function skeletonOf(model: Model, clip: Clip): number[] {
  const moving = new Set(clip.tracks.filter(trackMoves).map(({ node }) => node));
  const bodies = bodiesOf(model);
  const moved = bodies.filter((body) => body.model.rig.joints.some((joint) => moving.has(joint)));
  if (moved.length > 1)
    throw cannotHold(
      `BVH holds one skeleton, and "${clip.name}" moves ${moved.length}: ${listed(moved.map(({ name }) => name))}.`,
      'Write .fbx, or export each character alone.',
    );
  const { rig } = (moved[0] ?? bodies[0]).model;
  if (rig.joints.length === 0)
    throw cannotHold('BVH holds a skeleton, and the result has none.', 'Write .fbx or .glb.');
  const above = lineage(rig, commonAncestor(rig, rig.joints)).slice(1);
  const nodes = new Set(rig.joints.flatMap((joint) => lineage(rig, joint)));
  return [...nodes].filter((node) => !above.includes(node)).sort((a, b) => a - b);
}

/** Per node and frame: its offset in its parent's turned axes, and its turn in them. */
function sampleJoints(motion: Motion, nodes: number[]): Map<number, { offsets: Float32Array; turns: Float32Array }> {
  const { rig } = motion.model;
  const sampled = nodes.map((node) => ({
    node,
    parent: nodes.indexOf(rig.parents[node]),
    fromRest: rotationAt(restWorld(rig), node).invert(),
    undo: new Quaternion(),
    offsets: new Float32Array(motion.frames * 3),
    turns: new Float32Array(motion.frames * 4),
  }));
  const turn = new Quaternion();
  for (let frame = 0; frame < motion.frames; frame++) {
    const world = motion.worldAt(frame);
    for (const { node, parent, fromRest, undo, offsets, turns } of sampled) {
      undo.copy(rotationAt(world, node, turn).multiply(fromRest)).invert();
      const [offset, above] = [positionAt(world, node), sampled[parent]];
      if (above) offset.sub(positionAt(world, above.node)).applyQuaternion(above.undo);
      offset.toArray(offsets, frame * 3);
      (above ? turn.premultiply(above.undo) : turn).toArray(turns, frame * 4);
    }
  }
  return new Map(sampled.map((own) => [own.node, own]));
}

/** Continuous angles, in the first order that keeps clear of gimbal lock, or else the one that comes least near it. */
function turnsOf(rotations: Float32Array, given?: Order): Joint['turns'] {
  const tried: { order: Order; angles: Float32Array; tilt: number }[] = [];
  const rotation = new Quaternion();
  for (const order of given ? [given] : CHANNEL_ORDERS) {
    const angles = new Float32Array((rotations.length / 4) * 3);
    let [near, tilt]: [Angles, number] = [[0, 0, 0], 0];
    for (let frame = 0; frame * 4 < rotations.length; frame++) {
      near = anglesOf(rotation.fromArray(rotations, frame * 4).normalize(), order, near);
      angles.set(near, frame * 3);
      tilt = Math.max(tilt, Math.abs(Math.asin(Math.sin(near[order[1]] / DEGREES))) * DEGREES);
    }
    if (tilt <= CLEAR) return { order, angles };
    tried.push({ order, angles, tilt });
  }
  return highest(tried, ({ tilt }) => -tilt);
}

/**
 * Some readers add position channels to a joint's OFFSET, and others replace it, so only a joint whose OFFSET is zero
 * may have them. The root and the chain of only children below it give up their offsets. Any other joint that slides
 * keeps its own, under an added joint that does the sliding.
 */
function buildSkeleton(
  motion: Motion,
  names: Map<number, string>,
  orders: BvhStyle['orders'],
  give: (name: string) => string,
  remarks: Remarks,
): Joint {
  const { rig } = motion.model;
  const nodes = [...names.keys()];
  const sampled = sampleJoints(motion, nodes);
  const below = groupBy(nodes, (node) => (sampled.has(rig.parents[node]) ? rig.parents[node] : -1));
  const still = (): Joint['turns'] => ({ order: CHANNEL_ORDERS[0], angles: new Float32Array(motion.frames * 3) });
  const sliders: string[] = [];
  const build = (node: number, isAtOrigin: boolean): Joint => {
    const { offsets, turns } = sampled.get(node) as { offsets: Float32Array; turns: Float32Array };
    const [name, own] = [names.get(node) as string, below.get(node) ?? []];
    const offset = new Vector3().fromArray(offsets);
    const isRoot = isAtOrigin && !sampled.has(rig.parents[node]);
    const slides = isRoot || offsets.some((value, at) => Math.abs(value - offsets[at % 3]) > FIXED);
    if (own.length === 0 && !slides && !motion.channel(node, 'rotation') && isEndSite(rig, node, below))
      return { name, offset, children: [] };
    const children = own.map((child) => build(child, isAtOrigin && slides && own.length === 1 && isRoot));
    const joint = { name, offset, turns: turnsOf(turns, orders.get(rig.names[node])), children };
    if (children.length === 0) children.push({ name: '', offset: offset.clone().multiplyScalar(0.5), children: [] });
    if (!slides) return joint;
    if (isAtOrigin) return { ...joint, offset: new Vector3(), positions: offsets };
    sliders.push(name);
    const positions = offsets.map((value, at) => value - offsets[at % 3]);
    return { name: give(`${name}_slide`), offset: new Vector3(), positions, turns: still(), children: [joint] };
  };
  const tops = below.get(-1) ?? [];
  const children = tops.map((node) => build(node, tops.length === 1));
  if (sliders.length > 0)
    remarks.notes.push(
      `${count(sliders.length, 'joint slides', 'joints slide')} on an added joint NAME_slide, which every reader plays alike: ${listed(sliders, 3)}`,
    );
  if (tops.length === 1) return children[0];
  const name = give('root');
  remarks.notes.push(`added the joint ${name}, since BVH has one root`);
  return { name, offset: new Vector3(), positions: new Float32Array(motion.frames * 3), turns: still(), children };
}

/** Whether a leaf is what reading makes of an End Site. */
function isEndSite({ names, parents }: Rig, node: number, below: Map<number, number[]>): boolean {
  return names[node] === `${names[parents[node]]}_end` && below.get(parents[node])?.length === 1;
}

const inOrder = (joint: Joint): Joint[] => [joint, ...joint.children.flatMap(inOrder)];
const spell = (value: number): string => String(Number(value.toFixed(6)));

function hierarchyLines({ name, offset, positions, turns, children }: Joint, metres: number, depth = 0): string[] {
  const channels = [
    ...(positions ? [...'XYZ'].map((axis) => `${axis}position`) : []),
    ...(turns?.order.map((axis) => `${'XYZ'[axis]}rotation`).reverse() ?? []),
  ];
  const indent = '\t'.repeat(depth);
  return [
    `${indent}${turns ? `${depth === 0 ? 'ROOT' : 'JOINT'} ${name}` : 'End Site'}`,
    `${indent}{`,
    `${indent}\tOFFSET ${[...offset].map((value) => spell(value / metres)).join(' ')}`,
    ...(turns ? [`${indent}\tCHANNELS ${channels.length} ${channels.join(' ')}`] : []),
    ...children.flatMap((child) => hierarchyLines(child, metres, depth + 1)),
    `${indent}}`,
  ];
}

function frameLine(joints: Joint[], frame: number, metres: number): string {
  const numbers: string[] = [];
  for (const { positions, turns } of joints) {
    for (let k = 0; positions && k < 3; k++) numbers.push(spell(positions[frame * 3 + k] / metres));
    for (let k = 2; turns && k >= 0; k--) numbers.push(spell(turns.angles[frame * 3 + turns.order[k]]));
  }
  return numbers.join(' ');
}

function nameLosses(remarks: Remarks, { model, clip, timeline }: Motion, nodes: number[]): boolean {
  const { rig, parts } = model;
  const held = new Set(nodes.flatMap((node) => lineage(rig, node)));
  const namesOf = (test: (track: Track) => boolean): string[] =>
    clip.tracks.filter(test).map(({ node }) => rig.names[node]);
  const scaled = namesOf(
    (track) =>
      track.path === 'scale' &&
      held.has(track.node) &&
      (trackMoves(track) ||
        keyValue(track, 0).some((value, k) => Math.abs(value / restValue(rig, track.node, 'scale')[k] - 1) > 1e-4)),
  );
  if (parts.length > 0) remarks.notes.push('BVH holds the skeleton alone, without meshes and materials');
  warnOfLoss(remarks, 'BVH', 'scale, so these only move the joints below them', scaled);
  warnOfLoss(
    remarks,
    'BVH',
    'morph weights',
    namesOf((track) => track.path === 'weights' && trackMoves(track)),
  );
  const outside = namesOf((track) => track.path !== 'weights' && !held.has(track.node) && trackMoves(track));
  warnOfLoss(remarks, 'BVH', 'the motion of nodes outside the skeleton', outside);
  if (timeline.offGridKeys.length > 0)
    remarks.warnings.push(
      `BVH holds whole frames only, and ${count(timeline.offGridKeys.length, 'key lies', 'keys lie')} between them`,
    );
  const isUneven = (node: number): boolean =>
    restValue(rig, node, 'scale').some((value, _, [first]) => Math.abs(value / first - 1) > 1e-4);
  return scaled.length > 0 || [...held].some(isUneven);
}

/** How a file is written: the length of its unit, and the order of the channels of joints, by their names. */
export interface BvhStyle {
  metres: number;
  orders: Map<string, Order>;
}

/** That of a BVH, for what is made from it. */
export function styleOf(bytes: Uint8Array, { unit, encoding }: ReadOptions): BvhStyle {
  const { joints } = parseBvh(bytes, '', encoding);
  const orders = joints.flatMap(({ name, channels }): [string, Order][] => {
    const axes = channels.flatMap(({ kind, axis }) => (kind === 'rotation' ? axis : [])).reverse();
    return CHANNEL_ORDERS.filter((order) => order.join() === axes.join()).map((order) => [name, order]);
  });
  return { metres: unit ?? inferUnit(joints).metres, orders: new Map(orders) };
}

/** The one clip of a model on its skeleton. */
export function writeBvh(source: Source, { metres, orders }: BvhStyle = { metres: 0.01, orders: new Map() }): Draft {
  const { model } = source;
  const { rig } = model;
  const clip = onlyClip(model);
  requirePlayable(model, clip);
  const nodes = skeletonOf(model, clip);
  const { timeline, fps } = new Sampler(source, clip);
  const motion = new Motion(model, clip, timeline);
  const remarks: Remarks = { notes: [], warnings: [] };

  const give = nameGiver();
  const names = new Map(nodes.map((node) => [node, give(rig.names[node].replace(/[\s\p{Cc}{}#;]|\/\//gu, '_'))]));
  const before = nodes.map((node) => rig.names[node]);
  noteRenamed(remarks, 'joint', before, [...names.values()], 'since each name must be one word and unique');
  const root = buildSkeleton(motion, names, orders, give, remarks);
  const joints = inOrder(root);
  const parents = new Map(joints.flatMap(({ children }, at) => children.map((child): [Joint, number] => [child, at])));
  const guessed = inferUnit(
    joints.map((joint) => ({
      parent: parents.get(joint) ?? -1,
      offset: [...joint.offset].map((value) => value / metres),
    })),
  );
  if (guessed.metres !== metres)
    remarks.notes.push(`BVH states no unit, and this skeleton's size does not show it: read it with --unit ${metres}`);

  const head = ['HIERARCHY', ...hierarchyLines(root, metres), 'MOTION', `Frames: ${motion.frames}`];
  const encoder = new TextEncoder();
  const lineOf = (text: string): Uint8Array => encoder.encode(`${text}\n`);
  const rows = Array.from({ length: motion.frames }, (_, frame) => lineOf(frameLine(joints, frame, metres)));
  const isUnscaled = nameLosses(remarks, motion, nodes);
  return {
    ...remarks,
    bytes: concatBytes([...[...head, `Frame Time: ${Number((1 / fps).toPrecision(9))}`].map(lineOf), ...rows]),
    reading: { unit: metres },
    pair(back) {
      const found = nodesByName(back);
      return rig.names.map((_, node) => (names.has(node) ? (found.get(names.get(node) as string) ?? -1) : undefined));
    },
    meshes: new Map(),
    isUnscaled,
  };
}
