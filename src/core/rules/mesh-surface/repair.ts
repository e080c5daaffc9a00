import { Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { mean } from '../../base/series.js';
import { computeNormals, type Faces } from '../../edit/normals.js';
import { floats } from '../../formats/gltf/accessors.js';
import type { MeshEdit } from '../../formats/gltf/mesh-edits.js';
import { areaShare, shellsOf } from '../../measure/faces.js';
import { morphedBy } from '../../measure/morphs.js';
import { agreementOf, hasDirection, spoiledBy } from '../../measure/normals.js';
import { sceneNodes } from '../../motion/extract.js';
import type { Part } from '../../motion/model.js';
import { topologyOf } from '../../motion/topology.js';
import type { FileSubject } from '../api/file-subject.js';
import type { RuleFinding } from '../api/finding.js';
import { INVERSION, type Mislit, mislitIn } from './lighting.js';
import { type View, viewOf } from './view.js';
import { insideOutIn, inwardIn, OPPOSED } from './winding.js';

/** A mesh with this share of its area facing inwards was turned inside out as a whole, cards and hollows with it. */
const WHOLLY = 0.7;
/** Of a part's inward shells, the largest that are looked at one by one. */
const MOST_SHELLS = 32;
/** The mean cosine between normals and tangents, from which the tangents were made for other normals. */
const ASKEW = 0.1;

/** Per part of one mesh, 1 for each triangle to wind the other way. */
function trianglesToTurn(view: View, parts: Part[]): Uint8Array[] {
  const inward = parts.map((part) => insideOutIn(view).get(part));
  if (inward.every((own) => !own?.includes(1))) return parts.map((part) => new Uint8Array(view.signsOf(part).length));
  const isWhole = areaShare(parts.map((part) => [part, inwardIn(view, part)])) > WHOLLY;
  return parts.map((part, at) => {
    const { shells, isReversed } = shellsOf(part);
    // Normals that point the other way still say which side is out.
    const opposed = Uint8Array.from(view.agreementOf(part)?.cosines ?? [], (own) => Number(own < 0));
    const facingIn = inward[at] ?? new Uint8Array();
    if (
      areaShare([[part, facingIn.map((own, triangle) => own & opposed[triangle])]]) >
      areaShare([[part, facingIn]]) / 2
    )
      return opposed;
    if (isWhole) return isReversed.map((own) => 1 - own);
    const turned = isReversed.slice();
    const suspects = shells.filter(({ triangles }) =>
      triangles.some((own) => (inward[at]?.[own] ?? 0) > isReversed[own]),
    );
    for (const { triangles } of suspects.sort((a, b) => b.area - a.area).slice(0, MOST_SHELLS)) {
      const marked = new Uint8Array(turned.length);
      for (const own of triangles) marked[own] = 1 - isReversed[own];
      // The inside of a mouth faces inwards too, and is never seen from behind.
      if (view.share(new Map([[part, marked]]), 'backs') > 0) for (const own of triangles) turned[own] = marked[own];
    }
    return turned;
  });
}

/** What the file's own normals were, where that can be known, since they hold its smoothing. Otherwise `fresh`. */
function mendedNormals(
  stored: Float32Array,
  fresh: Float32Array,
  { code, turn, marked }: Omit<Mislit, 'part'>,
): Float32Array {
  if (code === 'scrambled') return fresh;
  const mended = stored.slice();
  const back = turn?.clone().transpose();
  const isWhole = !marked.includes(0);
  const [normal, undone, wanted] = [new Vector3(), new Vector3(), new Vector3()];
  for (let at = 0; at < mended.length; at += 3) {
    wanted.fromArray(fresh, at);
    if (!hasDirection(normal.fromArray(stored, at).length())) wanted.toArray(mended, at);
    else if (back && (undone.copy(normal).applyMatrix4(back).dot(wanted) > normal.dot(wanted) || isWhole))
      undone.toArray(mended, at);
  }
  return mended;
}

function hasAskewTangents({ asset }: FileSubject, { node, primitive = 0 }: Part, normals: Float32Array): boolean {
  const accessor = sceneNodes(asset.document)[node].getMesh()?.listPrimitives()[primitive].getAttribute('TANGENT');
  if (!accessor) return false;
  const tangents = floats(accessor);
  const cosines = Array.from({ length: normals.length / 3 }, (_, vertex) =>
    Math.abs(new Vector3().fromArray(normals, vertex * 3).dot(new Vector3().fromArray(tangents, vertex * 4))),
  );
  return !(mean(cosines) < ASKEW);
}

function mendMesh(file: FileSubject, parts: Part[], codes: (string | undefined)[]): MeshEdit[] {
  const view = viewOf(file);
  const turns = codes.includes('inside-out') ? trianglesToTurn(view, parts) : [];
  const faces = parts.map(
    (part, at): Faces => ({
      positions: part.positions,
      corners: topologyOf(part).drawn,
      signs: view.signsOf(part).map((sign, triangle) => (turns[at]?.[triangle] ? -sign : sign)),
    }),
  );
  const fresh = lazy(computeNormals);

  return parts.flatMap((part, at) => {
    const { corners, signs } = faces[at];
    const isTurned = turns[at]?.includes(1);
    const isOpposed =
      isTurned && part.normals && agreementOf(part, part.normals, signs).cosines.some((own) => own < OPPOSED);
    const mislit: Omit<Mislit, 'part'> | undefined = isOpposed
      ? { code: 'inverted', turn: INVERSION, marked: turns[at] }
      : mislitIn(view).find((own) => own.part === part && codes.includes(`normals-${own.code}`));
    const normals = mislit && part.normals && mendedNormals(part.normals, fresh(faces)[at], mislit);
    const morphNormals = part.morphNormals?.map((offsets, target) => {
      const isSpoiled =
        codes.includes('morph-normals') && part.normals && spoiledBy(part, part.normals, target, signs).includes(1);
      if (!offsets || !(normals || isSpoiled)) return undefined;
      const shapes = [part.positions, morphedBy(part.positions, [part.morphs[target]])];
      const [before, after] = shapes.map((positions) => computeNormals([{ positions, corners, signs }])[0]);
      return after.map((value, cell) => value - before[cell]);
    });
    if (!isTurned && !normals && !morphNormals?.some(Boolean)) return [];
    const swapped = (corner: number): number =>
      turns[at][Math.floor(corner / 3)] ? corner + [0, 1, -1][corner % 3] : corner;
    return {
      sourceNode: file.model.rig.sourceIndices[part.node],
      primitive: part.primitive ?? 0,
      normals,
      morphNormals,
      indices: isTurned ? Uint32Array.from(corners, (_, corner) => corners[swapped(corner)]) : undefined,
      dropsTangents: normals && hasAskewTangents(file, part, normals),
    };
  });
}

/** Turns faces outwards and sets normals right, in the primitives that the findings are about and no others. */
export function mendSurface(file: FileSubject, findings: RuleFinding[]): MeshEdit[] {
  const { parts } = viewOf(file);
  const codes = findings.map(({ code }) => code);
  return [...new Set(parts.map(({ node }) => node))].flatMap((node) =>
    mendMesh(
      file,
      parts.filter((part) => part.node === node),
      codes,
    ),
  );
}
