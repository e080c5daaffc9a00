import type { Primitive } from '@gltf-transform/core';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { MotionQcError } from '../base/errors.js';
import { highest } from '../base/series.js';
import { count, listed } from '../base/text.js';
import { sceneNodes } from '../motion/extract.js';
import { PosedSurface } from '../motion/posed-surface.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import { type Draft, modelOf } from './draft.js';
import { setTriangles } from './reindex.js';
import {
  ATTRIBUTE_WEIGHTS,
  faceNormal,
  type Piece,
  type SimplifierInput,
  simplifierInput,
} from './simplifier-input.js';

/** A share of the character's size. With more error than this in meshoptimizer's terms, it is no longer that character. */
const MOST_ERROR = 0.12;
/** Seams of textures stay whole unless that costs more than this many times the error. */
const SEAM_PREMIUM = 1.5;

interface Attempt {
  /** For each piece, three of the input's vertices a triangle. */
  faces: number[][];
  /** As drawn: a mesh that several nodes show counts for each. */
  triangles: number;
  error: number;
}

/** The model's primitives, each once, with how many nodes show it. */
function piecesOf(draft: Draft): (Piece & { instances: number })[] {
  const model = modelOf(draft);
  const surface = new PosedSurface(model).pose(storedPoseOf(model).world);
  const pieces = new Map<Primitive, Piece & { instances: number }>();
  for (const [at, node] of sceneNodes(draft.asset.document).entries()) {
    const primitives =
      node
        .getMesh()
        ?.listPrimitives()
        .filter((primitive) => primitive.getAttribute('POSITION')?.getCount()) ?? [];
    for (const [index, part] of model.parts.filter((own) => own.node === at).entries()) {
      if (part.triangles === 0) continue;
      const primitive = primitives[index];
      const piece = pieces.get(primitive) ?? { primitive, part, world: surface.positions(part), instances: 0 };
      pieces.set(primitive, piece);
      piece.instances++;
    }
  }
  return [...pieces.values()];
}

/** Sorts triangles back into their pieces. */
function sortFaces(indices: Uint32Array, { origins }: SimplifierInput, pieces: number): number[][] {
  const faces = Array.from({ length: pieces }, (): number[] => []);
  for (let at = 0; at < indices.length; at += 3) {
    const corners = [...indices.subarray(at, at + 3)];
    const { piece } = origins[corners[0]];
    if (corners.every((corner) => origins[corner].piece === piece)) faces[piece].push(...corners);
  }
  return faces;
}

/** Aims at the budget, and again lower for as long as instances or kept triangles carry the count over it. */
function attempt(
  input: SimplifierInput,
  locks: Uint8Array,
  instances: number[],
  budget: number,
  mostError: number,
): Attempt {
  const { indices, positions, attributes } = input;
  const whole = sortFaces(indices, input, instances.length);
  for (let aim = Math.min(budget, indices.length / 3); ; ) {
    const [kept, error] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      positions,
      3,
      attributes,
      ATTRIBUTE_WEIGHTS.length,
      ATTRIBUTE_WEIGHTS,
      locks,
      aim * 3,
      mostError,
      ['Permissive', 'ErrorAbsolute'],
    );
    // A piece that has lost every triangle keeps one, and so its material and its name.
    const faces = sortFaces(kept, input, instances.length).map((own, piece) =>
      own.length > 0 ? own : whole[piece].slice(0, 3),
    );
    const triangles = faces.reduce((sum, own, piece) => sum + (own.length / 3) * instances[piece], 0);
    if (triangles <= budget || kept.length > aim * 3 || aim === 0) return { faces, triangles, error };
    aim = Math.min(Math.floor((aim * budget) / triangles), aim - 1);
  }
}

/** Of the vertices that a corner stands for, the one whose own triangles faced most as the new one does. */
function ownVertices(faces: number[], { origins, normals, positions }: SimplifierInput): number[] {
  return faces.map((corner, at) => {
    const normal = faceNormal(positions, faces.slice(at - (at % 3), at - (at % 3) + 3));
    const { piece, vertices } = origins[corner];
    return highest(vertices, (vertex) => normals[piece][vertex].dot(normal)) ?? vertices[0];
  });
}

function budgetTooSmall(pieces: Piece[], faces: number[][], triangles: number, budget: number): MotionQcError {
  const byMesh = new Map<string, number>();
  for (const [at, { part }] of pieces.entries())
    byMesh.set(part.name, (byMesh.get(part.name) ?? 0) + faces[at].length / 3);
  const largest = [...byMesh].sort((a, b) => b[1] - a[1]).map((entry) => entry.join(' '));
  return new MotionQcError(
    'BUDGET_NOT_MET',
    `The character keeps its shape down to ${count(triangles, 'triangle')} (${listed(largest, 4)}), and the budget is ${budget}.`,
    `Raise "triangles" to ${triangles} or more, or leave out a part.`,
  );
}

/** Brings the sum of all parts' triangles within `budget`. Vertices are only removed, so weights and morphs stay exact. */
export async function simplify(draft: Draft, size: number, budget: number): Promise<void> {
  await MeshoptSimplifier.ready;

  const pieces = piecesOf(draft);
  const input = simplifierInput(pieces, size);
  const instances = pieces.map((piece) => piece.instances);
  const [strict, free] = [input.locks.withSeams, input.locks.borders].map((locks) =>
    attempt(input, locks, instances, budget, MOST_ERROR * size),
  );
  const keepsSeams =
    strict.triangles <= budget && (strict.error <= SEAM_PREMIUM * free.error || free.triangles > budget);
  const { faces, triangles } = keepsSeams ? strict : free;

  if (triangles > budget) throw budgetTooSmall(pieces, faces, triangles, budget);
  for (const [at, { primitive }] of pieces.entries())
    await setTriangles(draft.asset.document, primitive, ownVertices(faces[at], input));
}
