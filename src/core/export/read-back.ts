import { Matrix4, Vector3 } from '../base/algebra.js';
import { MotionQcError } from '../base/errors.js';
import { groupBy } from '../base/group.js';
import { length } from '../base/text.js';
import type { Clip } from '../formats/clip.js';
import { morphReachOf } from '../measure/deviation.js';
import { firstBrokenKey } from '../measure/keys.js';
import { matrixAt, restWorld } from '../motion/kinematics.js';
import { MATRIX, type Model, type Part } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { poseBones, skinVertex } from '../motion/skinning.js';
import { emptyBounds, growByNodes, surfaceOf } from '../motion/surface.js';
import { type Draft, nodesByName, type Source } from './draft.js';
import { Sampler } from './sampler.js';

// Measures a written file, as the readers give it back, against the model that it was written from.

/** Metres by which a node or a vertex may be off, and the share of its distance from the origin, if that is more. */
const [LIMIT, LIMIT_SHARE] = [1e-3, 2e-4];
/** A node's turn and scale are measured this far out, as a share of the skeleton's size. */
const SHELL = 0.05;

/** The largest gap so far, in metres. */
class Gauge {
  worst = 0;
  readonly #format: string;
  readonly #limit: number;

  constructor(format: string, size: number) {
    this.#format = format;
    this.#limit = Math.max(LIMIT, LIMIT_SHARE * size);
  }

  add(gap: number, place: number, describe: () => string): void {
    if (!(gap <= Math.max(this.#limit, LIMIT_SHARE * place))) this.refuse(`${describe()} ${length(gap)} off`);
    this.worst = Math.max(this.worst, gap);
  }

  refuse(what: string): never {
    throw new MotionQcError(
      'CONVERSION_INVALID',
      `Read back, the ${this.#format} has ${what}, so nothing was written.`,
      'Write a .glb instead, and please report this, with the file.',
    );
  }
}

/** A node, its self in the file, and points on its axes as each of the two sees them. A format may give it other axes. */
interface Pair {
  node: number;
  other: number;
  probes: [Vector3, Vector3][];
}

function pairOf(model: Model, back: Model, node: number, other: number, shell: number): Pair {
  const [rest, otherRest] = [matrixAt(restWorld(model.rig), node), matrixAt(restWorld(back.rig), other)];
  const probes: Pair['probes'] = [[new Vector3(), new Vector3()]];
  if (shell === 0 || otherRest.determinant() === 0) return { node, other, probes };
  const toOther = new Matrix4().copy(otherRest).invert().multiply(rest).setPosition(0, 0, 0);
  for (let axis = 0; axis < 3; axis++) {
    const point = new Vector3().setComponent(axis, shell / (rest.getMaxScaleOnAxis() || 1));
    probes.push([point, point.clone().applyMatrix4(toOther)]);
  }
  return { node, other, probes };
}

const along = (world: Float64Array, row: number, { x, y, z }: Vector3): number =>
  world[row] * x + world[row + 1] * y + world[row + 2] * z + world[row + 3];

function compareNodes(gauge: Gauge, names: string[], pairs: Pair[], [a, b]: Float64Array[], when: () => string): void {
  for (const { node, other, probes } of pairs)
    for (const [point, otherPoint] of probes) {
      let [gap, place] = [0, 0];
      for (let row = 0; row < MATRIX; row += 4) {
        const own = along(a, node * MATRIX + row, point);
        gap += (own - along(b, other * MATRIX + row, otherPoint)) ** 2;
        place += own * own;
      }
      gauge.add(Math.sqrt(gap), Math.sqrt(place), () => `${names[node]}${when()}`);
    }
}

/** Per axis, the places of all the triangles' corners, ascending. A reader may weld and reorder them. */
function cornersOf(model: Model, parts: Part[], world: Float64Array, weights: ArrayLike<number>): Float64Array[] {
  const { bones, firstBones } = surfaceOf(model);
  const matrices = poseBones(bones, [...bones.keys()], world, new Float64Array(bones.length * MATRIX));
  const axes = [0, 1, 2].map(() => new Float64Array(parts.reduce((sum, { indices }) => sum + indices.length, 0)));
  let corner = 0;
  for (const part of parts) {
    const morphed = part.positions.slice();
    for (const [target, offsets] of part.morphs.entries())
      for (let at = 0; offsets && weights[target] && at < offsets.length; at++)
        morphed[at] += weights[target] * offsets[at];
    const placed = new Float64Array(morphed.length);
    for (let vertex = 0; vertex * 3 < placed.length; vertex++)
      skinVertex(part, vertex, firstBones.get(part) ?? 0, matrices, placed, vertex * 3, morphed);
    for (const vertex of part.indices) {
      for (let k = 0; k < 3; k++) axes[k][corner] = placed[vertex * 3 + k];
      corner++;
    }
  }
  return axes.map((values) => values.sort());
}

interface MeshPair {
  node: number;
  other: number;
  parts: Part[];
  otherParts: Part[];
  /** For each morph target, its place among the other's; -1 if it has none. */
  targets: number[];
}

function pairMeshes(
  gauge: Gauge,
  { model }: Source,
  back: Source,
  draft: Draft,
  places: (number | undefined)[],
): MeshPair[] {
  const [own, others] = [model, back.model].map(({ parts }) =>
    groupBy(
      parts.filter(({ triangles }) => triangles > 0),
      ({ node }) => node,
    ),
  );
  const named = nodesByName(back);
  return [...own].flatMap(([node, parts]) => {
    const written = draft.meshes?.get(node);
    if (draft.meshes && !written) return [];
    const other = (written ? named.get(written.name) : places[node]) ?? -1;
    const otherParts = others.get(other) ?? gauge.refuse(`no mesh ${parts[0].name}`);
    const { targetNames } = otherParts[0];
    const targets = parts[0].morphs.map((_, at) => (written ? targetNames.indexOf(written.targets[at]) : at));
    return { node, other, parts, otherParts, targets };
  });
}

/** In one pose. Every morph target is a little on, each by another share, so that none goes unseen. */
function compareSurfaces(gauge: Gauge, [model, back]: Model[], meshes: MeshPair[], [a, b]: Float64Array[]): void {
  for (const { parts, otherParts, targets } of meshes) {
    const weights = targets.map((_, at) => 1 / (at + 2));
    const otherWeights = otherParts[0].morphs.map((_, at) => weights[targets.indexOf(at)] ?? 0);
    const [own, others] = [cornersOf(model, parts, a, weights), cornersOf(back, otherParts, b, otherWeights)];
    const describe = (): string => `the surface of ${parts[0].name}`;
    if (own[0].length !== others[0].length) gauge.refuse(`another number of triangles in ${parts[0].name}`);
    for (const [k, values] of own.entries())
      for (let at = 0; at < values.length; at++)
        gauge.add(Math.abs(values[at] - others[k][at]), Math.abs(values[at]), describe);
  }
}

function compareWeights(
  gauge: Gauge,
  mesh: MeshPair,
  [meant, played]: Motion[],
  frame: number,
  when: () => string,
): void {
  const own = meant.weightsAt(mesh.node, frame) ?? mesh.parts[0].restWeights;
  const others = played.weightsAt(mesh.other, frame) ?? mesh.otherParts[0].restWeights;
  const reaches = morphReachOf(meant.model).get(mesh.node) ?? [];
  for (const [target, other] of mesh.targets.entries()) {
    const gap = Math.abs((own[target] ?? 0) - (others[other] ?? 0)) * (reaches[target] ?? 0);
    gauge.add(gap, 0, () => `a morph of ${mesh.parts[0].name}${when()}`);
  }
}

/** A clip and its take, on each frame that the file is read on. */
function playBoth(gauge: Gauge, sampler: Sampler, back: Model, take: Clip): Motion[] {
  const { model, clip } = sampler;
  const fps = take.declaredFps ?? sampler.fps;
  if (Math.abs(take.duration - sampler.length) * fps >= 1)
    gauge.refuse(`${take.duration.toFixed(2)} s of "${clip.name}", which lasts ${sampler.length.toFixed(2)} s`);
  const frames = Math.floor(Math.min(take.duration, sampler.length) * fps + 0.005) + 1;
  const timeline = { fps, firstKeyed: 0, offGridKeys: [] };
  const timesBy = (map: (second: number) => number): Float32Array =>
    Float32Array.from({ length: frames }, (_, frame) => map(frame / fps));
  return [
    new Motion(model, clip, { ...timeline, times: timesBy((second) => sampler.timeOf(second)) }),
    new Motion(back, take, { ...timeline, times: timesBy((second) => second) }),
  ];
}

/** The furthest that anything is from its place, in metres. A file that is wrong, or lacks what is due, is refused. */
export function measureReadBack(format: string, source: Source, back: Source, draft: Draft): number {
  const models = [source.model, back.model];
  const { rig, clips } = source.model;
  const { min, max } = growByNodes(
    emptyBounds(),
    restWorld(rig),
    rig.joints.length > 0 ? rig.joints : rig.names.keys(),
  );
  const size = Math.max(...max.map((value, k) => value - min[k]), 0);
  const gauge: Gauge = new Gauge(format, size);

  const places = draft.pair(back);
  const shell = draft.isUnscaled ? 0 : SHELL * (size || 1);
  const pairs = places.flatMap((other, node) => {
    if (other === -1) gauge.refuse(`no node ${rig.names[node]}`);
    return other === undefined ? [] : pairOf(source.model, back.model, node, other, shell);
  });
  const meshes = pairMeshes(gauge, source, back, draft, places);
  const morphed = meshes.filter(({ node, targets }) => targets.length > 0 && !draft.remixed?.has(node));
  // Meshes that were not written are the input's own bytes.
  const surfaces = draft.meshes ? meshes : [];
  const rests = models.map((model) => restWorld(model.rig));
  compareSurfaces(gauge, models, surfaces, rests);

  const takes = groupBy(back.model.clips, ({ name }) => name);
  for (const [at, clip] of clips.entries()) {
    const take = draft.takes ? takes.get(draft.takes[at])?.shift() : back.model.clips[0];
    if (!take) gauge.refuse(`no take "${clip.name}"`);
    // Only a take that was left as it was can be broken.
    if (firstBrokenKey(clip)) continue;
    const motions = playBoth(gauge, new Sampler(source, clip), back.model, take);
    for (let frame = 0; frame < motions[0].frames; frame++) {
      const worlds = motions.map((motion) => motion.worldAt(frame));
      const when = (): string => `, on frame ${frame} of "${clip.name}",`;
      compareNodes(gauge, rig.names, pairs, worlds, when);
      for (const mesh of morphed) compareWeights(gauge, mesh, motions, frame, when);
      if (at === 0 && frame === motions[0].frames >> 1) compareSurfaces(gauge, models, surfaces, worlds);
    }
  }
  if (clips.length === 0) compareNodes(gauge, rig.names, pairs, rests, () => '');
  return gauge.worst;
}
