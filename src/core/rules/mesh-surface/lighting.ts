import { Matrix4 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import { type Agreement, agreementOf, meanUnder, turnOf } from '../../measure/normals.js';
import type { Part } from '../../motion/model.js';
import type { View } from './view.js';
import { inwardIn } from './winding.js';

// Artists edit normals: hair and leaves take those of a ball, and a toon face those of an egg. Such normals vary
// smoothly, and no one turn explains them. What is reported here is what no artist makes.

/** Mean cosines: over the first nothing is wrong, and under the second normals have nothing to do with faces. */
const [SOUND, UNRELATED] = [0.95, 0.4];
/** Under this cosine, a triangle's normals are astray. */
const ASTRAY = 0.5;
/** The share of the disagreement that may remain once a turn is undone: in a whole part, and in its astray triangles. */
const REMAINING = { whole: 0.4, astray: 0.12 };
/** Some turn fits any few triangles. */
const LEAST_TRIANGLES = 24;
/** Normals that are less smooth than this, and unrelated to faces, are in the wrong order. */
const LEAST_SMOOTHNESS = 0.7;
/** The parts whose turns are tried on all others, which may be too flat to show their own. */
const MOST_FITTED = 8;

export const INVERSION = new Matrix4().makeScale(-1, -1, -1);

export interface Mislit {
  part: Part;
  code: 'zero' | 'inverted' | 'turned' | 'scrambled' | 'unrelated';
  marked: Uint8Array;
  /** What carries the marked faces onto their normals, if one rotation or reflection does. */
  turn?: Matrix4;
}

function explainedBy(
  turns: Matrix4[],
  agreement: Agreement,
  remaining: number,
): Pick<Mislit, 'code' | 'turn'> | undefined {
  const turn = highest(turns, (own) => meanUnder(agreement, own));
  if (!turn || 1 - meanUnder(agreement, turn) > remaining * Math.min(1 - agreement.mean, 1)) return undefined;
  return { code: meanUnder(agreement, INVERSION) > 0.9 * meanUnder(agreement, turn) ? 'inverted' : 'turned', turn };
}

function diagnose(view: View, part: Part, agreement: Agreement, turns: Matrix4[]): Omit<Mislit, 'part'> | undefined {
  const { cosines, mean, smoothness } = agreement;
  const where = (holds: (cosine: number) => boolean): Uint8Array =>
    Uint8Array.from(cosines, (own) => Number(holds(own)));
  if (mean < SOUND) {
    const whole = explainedBy(turns, agreement, REMAINING.whole);
    if (whole) return { ...whole, marked: where(() => true) };
    // A piece that was mirrored or turned, and then joined to the rest.
    const marked = where((cosine) => cosine < ASTRAY);
    if (part.normals && marked.filter(Boolean).length >= LEAST_TRIANGLES) {
      const astray = agreementOf(part, part.normals, view.signsOf(part), marked);
      const piece = explainedBy([INVERSION, turnOf(astray) ?? INVERSION], astray, REMAINING.astray);
      if (piece) return { ...piece, marked };
    }
    const code = smoothness < LEAST_SMOOTHNESS ? 'scrambled' : part.look?.isSeeThrough ? undefined : 'unrelated';
    if (code && mean < UNRELATED) return { code, marked: where(() => true) };
  }
  return cosines.some(Number.isNaN) ? { code: 'zero', marked: where(Number.isNaN) } : undefined;
}

/** The lit parts whose normals are wrong. */
export const mislitIn = lazy((view: View): Mislit[] => {
  const lit = view.parts.flatMap((part) => {
    const agreement = view.agreementOf(part);
    return agreement ? { part, agreement } : [];
  });
  const fitted = lit
    .filter(({ agreement }) => agreement.mean < SOUND)
    .sort((a, b) => b.part.triangles - a.part.triangles)
    .slice(0, MOST_FITTED);
  const turns = [INVERSION, ...fitted.flatMap(({ agreement }) => turnOf(agreement) ?? [])];
  return lit.flatMap(({ part, agreement }) => {
    const found = diagnose(view, part, agreement, turns);
    if (found?.code !== 'inverted') return found ? { part, ...found } : [];
    // Normals that point out of faces that point in are right, as on an outline.
    const inward = inwardIn(view, part);
    const marked = found.marked.map((own, at) => own & ~inward[at]);
    return marked.includes(1) ? { part, ...found, marked } : [];
  });
});
