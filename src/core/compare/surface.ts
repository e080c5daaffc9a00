import { Matrix3, Matrix4, Vector3 } from '../base/algebra.js';
import { highest, tidy } from '../base/series.js';
import { sourceFrameIfOther } from '../base/shown-frame.js';
import { numberingOf } from '../edit/numbering.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { sameKeys } from '../motion/interpolate.js';
import { matrixAt } from '../motion/kinematics.js';
import type { Model, Part } from '../motion/model.js';
import { PosedSurface } from '../motion/posed-surface.js';
import { surfaceOf } from '../motion/surface.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import { type ClipDistance, playedAt } from './clip-distance.js';
import type { SurfaceChange } from './comparison.js';
import { bareMorphName, targetsOf } from './pair-morphs.js';
import { forInfluences, type PairedPart, pairVertices } from './pair-vertices.js';
import type { Pairing } from './pairing.js';

// How the meshes of two versions differ: their shape, how the skin deforms, and their morph targets.

/** Vertices that are followed through the clips: so many spread evenly, and so many of the most reweighted. */
const [SPREAD, REWEIGHTED] = [800, 400];
/** Poses in which they are, over all clips and at least in each. */
const [POSES, LEAST_POSES] = [160, 4];
/** Weights in eight bits move a vertex by up to this share of the body's height. */
const ROUNDING = 0.002;
/** A skin moves up to this many times as far as `ClipDistance.skin` says. */
const JOINTS_EXPLAIN = 2;
/** A weight under this is no influence, and one over the second bends the skin visibly. */
const [TRACE, TELLING] = [0.02, 0.1];
/** A morph that keeps less than this share of its reach on a part has stopped moving it. */
const STILLED = 0.05;

/** Two versions of a clip. */
export interface PlayedPair {
  old: SampledClip;
  now: SampledClip;
  distance: ClipDistance;
}

/** Whether a part is bound as it was, so that it deforms alike wherever its joints move alike. */
function isBoundAlike({ part, parts, reweighted, isKept }: PairedPart, { after, nodes }: Pairing): boolean {
  const [old, now] = [part.skinning?.skin, after.parts[parts[0]]?.skinning?.skin];
  if (!isKept || reweighted.some((share) => share > 1e-6)) return false;
  if (!old || !now) return old === now;
  const [a, b] = [old, now].map(({ inverseBind = [] }) => Float32Array.from(inverseBind));
  return old.nodes.every((node, slot) => nodes.get(node) === now.nodes[slot]) && sameKeys(a, b);
}

function sampled(paired: PairedPart[]): [PairedPart, number][] {
  const all = paired.flatMap((own) =>
    [...own.parts.keys()].filter((at) => own.parts[at] >= 0).map((at): [PairedPart, number] => [own, at]),
  );
  const step = Math.ceil(all.length / SPREAD);
  const reweighted = all
    .filter(([own, at]) => own.reweighted[at] > TRACE)
    .sort(([a, i], [b, j]) => b.reweighted[j] - a.reweighted[i]);
  return [...all.filter((_, at) => at % step === 0), ...reweighted.slice(0, REWEIGHTED)];
}

/** The vertex that strays furthest, at rest or in a clip, beyond what its joints' own change explains. */
function deformed(paired: PairedPart[], pairing: Pairing, clips: PlayedPair[], least: number) {
  const { before, after } = pairing;
  const vertices = sampled(paired);
  const [old, now] = [before, after].map((model) => new PosedSurface(model));
  const [from, to] = [new Vector3(), new Vector3()];
  let furthest: SurfaceChange['deformed'];
  const measure = (beyond: number, place: { clip?: string; frame?: number; sourceFrame?: number }): void => {
    for (const [{ part, parts, vertices: successors }, vertex] of vertices) {
      const gap = old
        .vertex(part, vertex, from)
        .distanceTo(now.vertex(after.parts[parts[vertex]], successors[vertex], to));
      if (!(gap > beyond && gap * 1000 > (furthest?.millimetres ?? 0))) continue;
      const influences: [node: number, share: number][] = [];
      forInfluences(part, vertex, (node, share) => influences.push([node, share]));
      const joint = before.rig.names[highest(influences, ([, share]) => share)?.[0] ?? part.node];
      const position: [number, number, number] = [tidy(from.x), tidy(from.y), tidy(from.z)];
      furthest = { millimetres: tidy(gap * 1000), mesh: part.name, joint, ...place, position };
    }
  };
  const poses = Math.max(LEAST_POSES, Math.floor(POSES / clips.length));
  for (const pair of vertices.length > 0 ? clips : []) {
    const shared = Math.min(pair.now.frames, pair.now.frameAt(pair.old.motion.clip.duration) + 1);
    const frames = [...new Set(Array.from({ length: poses }, (_, at) => Math.floor((at * shared) / poses)))];
    const times = Float32Array.from(frames, (frame) => pair.now.motion.timeline.times[frame]);
    const motions = [playedAt(pair.old, times), playedAt(pair.now, times)];
    for (const [at, frame] of frames.entries()) {
      for (const [side, surface] of [old, now].entries()) surface.pose(motions[side].worldAt(at));
      measure(least + JOINTS_EXPLAIN * pair.distance.skin.distance, {
        clip: pair.now.motion.clip.name,
        frame,
        sourceFrame: sourceFrameIfOther(frame, numberingOf(pair.now)),
      });
    }
  }
  if (clips.length === 0) {
    old.pose(storedPoseOf(before).world);
    now.pose(storedPoseOf(after).world);
    measure(least, {});
  }
  return furthest;
}

/** Per vertex of a model, how many joints it follows by more than `least`. */
function influenceCounts({ parts }: Model, least: number): number[] {
  return parts.flatMap((part) =>
    Array.from({ length: part.skinning ? part.positions.length / 3 : 0 }, (_, vertex) => {
      let count = 0;
      forInfluences(part, vertex, (_, share) => {
        if (share > least) count++;
      });
      return count;
    }),
  );
}

function fewerInfluences({ before, after }: Pairing): SurfaceChange['influences'] {
  const [old, now] = [before, after].map((model) => influenceCounts(model, TRACE).reduce((a, b) => Math.max(a, b), 0));
  if (now === 0 || now >= old) return undefined;
  const telling = influenceCounts(before, TELLING);
  return { before: old, after: now, share: tidy(telling.filter((count) => count > now).length / telling.length) };
}

/** From a part's own space to the world, in the bound pose and without translation. */
function spaceOf(model: Model, part: Part): Matrix3 {
  const { bones, firstBones } = surfaceOf(model);
  const { node, inverseBind } = bones[(firstBones.get(part) ?? 0) + (part.skinning?.slots[0] ?? 0)];
  const world = new Matrix4().multiplyMatrices(matrixAt(storedPoseOf(model).world, node), matrixAt(inverseBind, 0));
  return new Matrix3().setFromMatrix4(world);
}

/** Morph targets that move a part otherwise, where the file still has one of that name that moves anything. */
function changedMorphs(paired: PairedPart[], { before, after, morphs, nodes }: Pairing, least: number) {
  const live = new Set(targetsOf(after).flatMap(({ name, moves }) => (moves ? bareMorphName(name) : [])));
  const spaces = after.parts.map((part) => spaceOf(after, part));
  const [from, to] = [new Vector3(), new Vector3()];
  return targetsOf(before).flatMap((target): NonNullable<SurfaceChange['morphs']> => {
    const successor = morphs.get(target);
    if (!live.has(bareMorphName(successor?.name ?? target.name))) return [];
    const found = { name: target.name, mesh: target.part.name };
    const offsetsOf = after.parts.map(({ node, morphs: own }) =>
      node === successor?.part.node ? own[successor.index] : undefined,
    );
    const changes = paired.flatMap(({ part, parts, vertices, isKept }) => {
      if (part.node !== target.part.node) return [];
      const offsets = part.morphs[target.index];
      const space = isKept ? spaces[parts[0]] : spaceOf(before, part);
      const most = { reach: 0, kept: 0, gap: 0 };
      // A mesh that was remodelled has no vertex in its old place, and still says whether it has the target.
      const isDropped = !successor?.moves && after.parts.some(({ node }) => node === nodes.get(part.node));
      for (const [vertex, other] of parts.entries()) {
        if (other < 0 && !isDropped) continue;
        const later = offsetsOf[other];
        (offsets ? from.fromArray(offsets, vertex * 3) : from.setScalar(0)).applyMatrix3(space);
        if (later) to.fromArray(later, vertices[vertex] * 3).applyMatrix3(spaces[other]);
        else to.setScalar(0);
        most.reach = Math.max(most.reach, from.length());
        most.kept = Math.max(most.kept, to.length());
        most.gap = Math.max(most.gap, from.distanceTo(to));
      }
      return most.gap > least ? most : [];
    });
    const stilled = changes.some(({ reach, kept }) => kept < STILLED * reach) || undefined;
    const millimetres = tidy(1000 * Math.max(...changes.map(({ gap }) => gap)));
    return changes.length > 0 ? [{ ...found, millimetres, stilled }] : [];
  });
}

/** Per mesh, the larger of the shares of its vertices that went and that came. */
function reshaped(paired: PairedPart[], fresh: number[], after: Model): NonNullable<SurfaceChange['reshaped']> {
  const sharesOf = (parts: Part[], counts: number[]): [string, number][] =>
    [...new Set(parts.map(({ name }) => name))].map((mesh) => {
      const sum = (of: (part: Part, at: number) => number): number =>
        parts.reduce((total, part, at) => total + (part.name === mesh ? of(part, at) : 0), 0);
      return [mesh, sum((_, at) => counts[at]) / sum(({ positions }) => positions.length / 3)];
    });
  const gone = paired.map(({ parts }) => parts.filter((other) => other < 0).length);
  const oldParts = paired.map(({ part }) => part);
  const shares = [...sharesOf(oldParts, gone), ...sharesOf(after.parts, fresh)].filter(([, share]) => share > 0);
  return [...new Map(shares.sort(([, a], [, b]) => a - b))].map(([mesh, share]) => ({ mesh, share: tidy(share) }));
}

/** `tolerance` is in world units. Undefined if the meshes are the same. */
export function compareSurfaces(pairing: Pairing, clips: PlayedPair[], tolerance: number): SurfaceChange | undefined {
  if (pairing.before.parts.length === 0 || pairing.after.parts.length === 0) return undefined;
  const { paired, fresh } = pairVertices(pairing);
  const rebound = paired.filter((own) => !pairing.restsAlike || !isBoundAlike(own, pairing));
  const least = tolerance + ROUNDING * pairing.size;
  const lists = { reshaped: reshaped(paired, fresh, pairing.after), morphs: changedMorphs(paired, pairing, least) };
  const influences = rebound.length > 0 ? fewerInfluences(pairing) : undefined;
  const change: SurfaceChange = {
    deformed: deformed(rebound, pairing, clips, least),
    reshaped: lists.reshaped.length > 0 ? lists.reshaped : undefined,
    influences: influences?.share ? influences : undefined,
    morphs: lists.morphs.length > 0 ? lists.morphs : undefined,
  };
  return Object.values(change).some(Boolean) ? change : undefined;
}
