import { DEGREES, Quaternion, Vector3 } from '../../base/algebra.js';
import { highest, median } from '../../base/series.js';
import { count, degrees, length, listed, rounded } from '../../base/text.js';
import type { Amount, NodeChange } from '../../compare/clip-distance.js';
import type { Compared, ComparedClip } from '../../compare/compare.js';
import { groupedBy } from '../../compare/describe.js';
import { numberOf } from '../../edit/numbering.js';
import { trackMoves } from '../../measure/keys.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { matrixAt, positionAt, restWorld } from '../../motion/kinematics.js';
import { keyTimes } from '../../motion/timeline.js';
import { activityOf } from '../../profile/activity.js';
import { bodyOf } from '../../rig/body.js';
import type { MisplayLimits } from '../../rig/misplay.js';
import { scaleOf } from '../../rig/size.js';
import type { ChangeFault } from '../api/change-rule.js';
import { SEEN } from '../api/fault.js';

// An animator edits one clip at a time. What has happened to all of them alike was done by the export.

/** "Every clip" is at least this share of them, and two. */
const MOST = 0.8;
/** Keys are coarser if no more than this share are left. */
const COARSER = 0.7;
/** Two clips are retimed alike if their factors differ by less than this share. */
const SAME_FACTOR = 0.02;
/** An offset holds throughout if its least is this share of its most. */
const STEADY = 0.6;
/** Lengths count from this many times `maxDistance`. */
const SHIFT = 3;
/** A joint is frozen if it keeps less than this share of its range. */
const FROZEN = 0.02;
/** Fewer influences show if they bend this share of the vertices. */
const CREASED = 0.005;

type Pair = Required<ComparedClip> & { at: number };
type Found = Omit<ChangeFault, 'size' | 'names'>;

const isMost = (some: unknown[], all: unknown[]): boolean => some.length >= Math.max(2, MOST * all.length);
const namesOf = (pairs: Pair[]): string[] => pairs.map(({ change }) => change.name);
const durationOf = ({ clip }: Pair['old']): number => clip.motion.clip.duration;
const furthestOf = (pairs: Pair[]): Pair => highest(pairs, ({ distance }) => distance.skin.distance) ?? pairs[0];

function cut(pairs: Pair[]): Found | undefined {
  const shortened = pairs.filter(
    ({ change, old, now }) => change.status === 'retimed' && durationOf(now) < durationOf(old),
  );
  const group = highest(
    groupedBy(shortened, ({ now }) => now.clip.frames),
    (own) => own.length,
  );
  if (!group) return undefined;
  const end = durationOf(group[0].now);
  const longer = pairs.filter(({ old }) => durationOf(old) > end + 0.5 / old.clip.fps);
  const longest = highest(group, ({ old }) => durationOf(old)) ?? group[0];
  // Many exporters leave out the frame that closes a loop.
  if (!isMost(group, longer) || durationOf(longest.old) - end < 1.5 / longest.old.clip.fps) return undefined;
  const frame = numberOf(longest.now.clip, longest.now.clip.frames - 1);
  return {
    code: 'clips-cut',
    message: `${count(group.length, 'clip')} now end at frame ${frame}: ${listed(namesOf(group), 4)}; ${longest.change.name} lasted ${rounded(durationOf(longest.old))} s, and lasts ${rounded(end)} s`,
    hint: 'Export each action over its own range, not the scene’s; in Blender, turn off "Limit to Playback Range".',
    shown: { clip: longest.at },
  };
}

function retimed(pairs: Pair[]): Found | undefined {
  const factorOf = ({ old, now }: Pair): number => durationOf(now) / durationOf(old);
  const factor = median(pairs.map(factorOf));
  const group = pairs.filter((pair) => Math.abs(factorOf(pair) / factor - 1) < SAME_FACTOR);
  const isPlain = ({ old, now }: Pair): boolean => Math.abs(durationOf(now) - durationOf(old)) > 1.5 / old.clip.fps;
  if (!isMost(group, pairs) || Math.abs(factor - 1) < 2 * SAME_FACTOR || !group.some(isPlain)) return undefined;
  return {
    code: 'clips-retimed',
    value: factor,
    unit: 'ratio',
    message: `${count(group.length, 'clip')} last ${rounded(factor)} times as long as they did: ${listed(namesOf(group), 4)}`,
    hint: 'Set the scene’s frame rate back to that of the last export.',
    shown: { clip: furthestOf(group).at },
  };
}

function coarser(pairs: Pair[], limit: number): Found | undefined {
  const rateOf = ({ motion: { clip } }: SampledClip): number =>
    (keyTimes({ ...clip, tracks: clip.tracks.filter(trackMoves) }).length - 1) / clip.duration;
  const group = pairs.filter(({ old, now }) => rateOf(now.clip) <= COARSER * rateOf(old.clip));
  const visible = group.filter(({ distance }) => distance.joints.distance > limit);
  if (!isMost(group, pairs) || visible.length < Math.max(2, group.length / 2)) return undefined;
  const { change, distance, old, now, at } = furthestOf(visible);
  const { node, frame, distance: metres } = distance.joints;
  return {
    code: 'keys-coarser',
    value: metres,
    limit,
    unit: 'm',
    message: `${count(group.length, 'clip')} are keyed more coarsely: ${change.name} has ${rounded(rateOf(now.clip))} keys a second, had ${rounded(rateOf(old.clip))}, and ${now.clip.jointName(node)} is ${length(metres)} away at frame ${frame}`,
    hint: 'Export with the sampling rate of the last export, and simplify less.',
    shown: { clip: at, frame },
  };
}

/** Each node that shows on the body, with its change in each clip. Clips whose keys are the same have none. */
function byNode({ pairing, after }: Compared, pairs: Pair[]) {
  const { drivers } = bodyOf(after.character);
  const joints = new Set(pairing.after.rig.joints);
  return pairing.followed.flatMap(({ from, to }, index) => {
    if (joints.has(to) && !drivers.has(to)) return [];
    const changes = pairs.flatMap((pair) => (pair.distance.nodes ? { pair, ...pair.distance.nodes[index] } : []));
    return { joint: pairing.after.rig.names[to], former: pairing.before.rig.names[from], changes };
  });
}

const amountOf = (way: keyof Amount, value: number): string => (way === 'turn' ? degrees(value) : length(value));
const WAYS = ['turn', 'shift'] as const;

function offset(compared: Compared, pairs: Pair[], limits: Amount): Found | undefined {
  const found = byNode(compared, pairs).flatMap(({ changes, ...names }) =>
    WAYS.flatMap((way) => {
      const isSteady = ({ least, most }: NodeChange): boolean =>
        least[way] > limits[way] && least[way] > STEADY * most[way];
      const steady = changes.filter(isSteady);
      const value = median(steady.map(({ least }) => least[way]));
      const alike = steady.filter(({ least }) => least[way] > STEADY * value && value > STEADY * least[way]);
      return isMost(alike, pairs) ? { ...names, way, value, clips: alike.map(({ pair }) => pair) } : [];
    }),
  );
  const worst = highest(found, ({ way, value }) => value / limits[way]);
  if (!worst) return undefined;
  const { joint, former, way, value, clips } = worst;
  const others = [...new Set(found.map((own) => own.joint))].filter((other) => other !== joint);
  return {
    code: 'joint-offset',
    joint,
    value,
    limit: limits[way],
    unit: way === 'turn' ? 'deg' : 'm',
    message: `${joint} is ${way === 'turn' ? 'turned' : 'moved'} by ${amountOf(way, value)} throughout ${count(clips.length, 'clip')}${others.length > 0 ? `; ${listed(others, 3)} too` : ''}`,
    hint: 'Clear the pose, layer or constraint that was left on it, and export again.',
    shown: { clip: furthestOf(clips).at, node: former },
  };
}

/** The whole body, turned or moved in one piece at rest and in each clip. One clip is enough to tell, or none. */
function displaced({ pairing, clips }: Compared, limits: Amount): Found | undefined {
  const [top] = pairing.followed;
  if (!top || pairing.restsAlike) return undefined;
  const [old, now] = [pairing.before, pairing.after].map(({ rig }) => restWorld(rig));
  const move = matrixAt(now, top.to).multiply(matrixAt(old, top.from).invert());
  const [shift, turn] = [new Vector3(), new Quaternion()];
  move.decompose(shift, turn, new Vector3());
  const amount = { turn: turn.normalize().angleTo(new Quaternion()) * DEGREES, shift: shift.length() };
  const way = WAYS.find((own) => amount[own] > limits[own]);
  const body = pairing.followed.filter(({ isHolder }) => !isHolder);
  const isWhole = body.every(
    ({ from, to }) => positionAt(old, from).applyMatrix4(move).distanceTo(positionAt(now, to)) < limits.shift,
  );
  // Keys may put it back where it was.
  const shows = clips.every(({ distance }) => !distance || distance.joints.distance > limits.shift);
  if (!way || body.length < 2 || !isWhole || !shows) return undefined;
  return {
    code: 'placement',
    value: amount[way],
    limit: limits[way],
    unit: way === 'turn' ? 'deg' : 'm',
    message: `the whole model is ${way === 'turn' ? 'turned' : 'moved'} by ${amountOf(way, amount[way])}`,
    hint: 'Export with the forward and up axes of the last export, and with the armature where it stood.',
    shown: {},
  };
}

function frozen(compared: Compared, pairs: Pair[], limits: Amount): Found | undefined {
  const found = byNode(compared, pairs).flatMap(({ changes, ...names }) =>
    WAYS.flatMap((way) => {
      const moved = changes.filter(({ ranges }) => ranges[0][way] > 2 * limits[way]);
      const value = Math.max(...moved.map(({ ranges }) => ranges[0][way]));
      const isStill = changes.length === pairs.length && changes.every(({ ranges }) => ranges[1][way] < FROZEN * value);
      return moved.length >= 2 && isStill ? { ...names, way, value, clips: moved.map(({ pair }) => pair) } : [];
    }),
  );
  const worst = highest(found, ({ way, value }) => value / limits[way]);
  if (!worst) return undefined;
  const { joint, former, way, value, clips } = worst;
  const others = [...new Set(found.map((own) => own.joint))].filter((other) => other !== joint);
  return {
    code: 'joint-frozen',
    joint,
    message: `${joint} no longer ${way === 'turn' ? 'turns' : 'travels'} in any clip, and did by up to ${amountOf(way, value)} in ${count(clips.length, 'clip')}${others.length > 0 ? `; nor ${listed(others, 3)}` : ''}`,
    hint: 'Bake constraints and root motion into keys, and export again.',
    shown: { clip: furthestOf(clips).at, node: former },
  };
}

/** The morphs of a mesh that some clip drove, and none does now. */
function undriven({ pairing }: Compared, pairs: Pair[]): { name: string; mesh: string }[] {
  const isDriven = (side: 'old' | 'now', node: number): boolean =>
    pairs.some((pair) => pair[side].clip.motion.channel(node, 'weights')?.moves);
  return [...pairing.morphs].flatMap(([from, to]) =>
    from.moves && isDriven('old', from.part.node) && !isDriven('now', to.part.node)
      ? { name: from.name, mesh: to.part.name }
      : [],
  );
}

function ofSurface(compared: Compared, pairs: Pair[]): (Found | undefined)[] {
  const { influences, morphs = [], deformed } = compared.comparison.surface ?? {};
  const stilled = [...morphs.filter((morph) => morph.stilled), ...undriven(compared, pairs)];
  const [first] = stilled;
  const meshes = [...new Set(stilled.map(({ mesh }) => mesh))];
  const creased = pairs.find(({ change }) => change.name === deformed?.clip);
  return [
    influences && influences.share > CREASED
      ? {
          code: 'fewer-influences',
          value: influences.after,
          limit: influences.before,
          unit: 'influences',
          message: `a vertex now follows at most ${count(influences.after, 'joint')}, and followed ${influences.before}, which changes how ${Math.ceil(100 * influences.share)}% of the skin bends${deformed ? `: by ${length(deformed.millimetres / 1000)} near ${deformed.joint}` : ''}`,
          hint: 'Export with as many bone influences as the last export had.',
          shown: { clip: creased?.at, frame: deformed?.frame, node: deformed?.joint },
        }
      : undefined,
    first && {
      code: 'morph-detached',
      mesh: first.mesh,
      message: `${listed(meshes, 3)}, or a part of it, no longer follows ${listed([...new Set(stilled.map(({ name }) => name))], 4)}`,
      hint: 'Give that part its shape keys and their animation again, and export every mesh with them.',
      shown: { morph: first.name },
    },
  ];
}

export function exportSettings(compared: Compared, { maxDegrees, maxDistance }: MisplayLimits): ChangeFault[] {
  const pairs = compared.clips.flatMap(({ change, old, now, distance }, at): Pair | [] =>
    old && now && distance && old.clip.motion.clip.tracks.some(trackMoves) ? { change, old, now, distance, at } : [],
  );
  const isPlayed = ({ old, change }: Pair): boolean =>
    change.status === 'same' || activityOf(old.clip).value !== 'leftover';
  const played = pairs.filter(isPlayed);
  const metres = maxDistance * scaleOf(compared.after.character);
  const limits = { turn: maxDegrees, shift: SHIFT * metres };
  // Another size or other axes move every joint, and are told once.
  const isSameRig = !compared.comparison.size && !compared.otherAxes;
  const timing = cut(played) ?? retimed(played);
  const found = [
    timing ?? (isSameRig ? coarser(played, metres) : undefined),
    isSameRig ? (displaced(compared, limits) ?? offset(compared, played, limits)) : undefined,
    isSameRig && !timing ? frozen(compared, played, limits) : undefined,
    ...ofSurface(compared, played),
  ];
  return found.flatMap((own) => (own ? { size: SEEN, names: [own.message], ...own } : []));
}
