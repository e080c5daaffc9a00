import { lazy } from '../../base/lazy.js';
import { shellsOf } from '../../measure/faces.js';
import type { Part } from '../../motion/model.js';
import type { Marks, View } from './view.js';

/** A shell that bulges less than this, against a ball, is a card, and has no inside. */
const LEAST_BULGE = 0.15;
/** Under this cosine, a triangle's normals point straight into it. */
export const OPPOSED = -0.7;
/** An outline shows its inside only round the body that it wraps: under this share of what it covers. */
const OUTLINE_RIM = 0.5;

/** Per triangle, 1 if it faces into its shell, or on a card, away from its neighbours. */
export function inwardIn(view: View, part: Part): Uint8Array {
  const { shells, isReversed } = shellsOf(part);
  const signs = view.signsOf(part);
  const inward = isReversed.slice();
  for (const { triangles, bulge } of shells) {
    if (Math.abs(bulge) < LEAST_BULGE) continue;
    for (let at = 0; at < triangles.length; at++) inward[triangles[at]] ^= Number(signs[triangles[at]] * bulge < 0);
  }
  return inward;
}

/** A double-sided material draws inward faces too, and lights them rightly if their normals were turned with them. */
function showingInward(view: View, part: Part): Uint8Array {
  const { look } = part;
  if (!look?.isDoubleSided) return inwardIn(view, part);
  const cosines = view.agreementOf(part)?.cosines;
  if (!cosines?.some((cosine) => cosine < OPPOSED)) return new Uint8Array();
  return inwardIn(view, part).map((own, at) => own & Number(cosines[at] < OPPOSED));
}

/**
 * The faces that are culled from outside, or lit from behind. An outline is left out: an inward copy of the body, a little larger, whose
 * culled side lets the body be seen.
 */
export const insideOutIn = lazy((view: View): Marks => {
  const suspects = view.parts
    .map((part): [Part, Uint8Array] => [part, showingInward(view, part)])
    .filter(([, inward]) => inward.includes(1));
  const wholly: Marks = new Map(
    suspects
      .filter(([{ look }]) => !look?.isDoubleSided)
      .map(([part, inward]) => [part, inward.map((own, at) => own & ~shellsOf(part).isReversed[at])]),
  );
  const isOutline = view.share(wholly, 'fronts') < OUTLINE_RIM * view.share(wholly, 'backs');
  return new Map(
    suspects.map(([part, inward]) => [
      part,
      isOutline && wholly.has(part) ? inward.map((own, at) => own & shellsOf(part).isReversed[at]) : inward,
    ]),
  );
});
