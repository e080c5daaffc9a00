import * as z from 'zod';
import { DEGREES, type Matrix4 } from '../../base/algebra.js';
import { highest } from '../../base/series.js';
import { count, degrees, length, listed } from '../../base/text.js';
import { holesOf } from '../../measure/faces.js';
import { targetName } from '../../measure/morphs.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import { isAsTaken } from '../../profile/assumptions.js';
import { subjectOf } from '../../profile/subject.js';
import type { Fault, Waiver } from '../api/fault.js';
import { defineBuiltIn, inapplicable, sized } from '../api/fault.js';
import type { FileSubject } from '../api/file-subject.js';
import { type Mislit, mislitIn } from './lighting.js';
import { mendSurface } from './repair.js';
import { mislitTargetsIn, scrambledIn, viewOfTarget } from './targets.js';
import { type Marks, viewOf } from './view.js';
import { insideOutIn } from './winding.js';

const share = (value: number, meaning: string) => z.number().positive().max(1).default(value).describe(meaning);

const options = z.strictObject({
  maxShare: share(0.04, 'The share of the model, from any side, that may be lit wrongly, inside out or holed.'),
  blockShare: share(0.5, 'The share that blocks.'),
  maxDistance: z.number().positive().default(0.003).describe('Metres that a scrambled target may move a vertex.'),
});

type Check = (file: FileSubject, limits: z.output<typeof options>) => Fault[];

/** Degrees. Normals that are turned by less still light the right side. */
const BLOCKING_TURN = 50;
/** Smooth normals that ignore the faces may be a style, and are reported only on this share of the model. */
const UNRELATED_SHARE = 0.5;
/** Fewer holes are a modeller's own. */
const LEAST_HOLES = 30;
/** A target acts on a face, which is about this share of a body. */
const FACE_SHARE = 0.1;

const percent = (value: number): string => `${Math.round(100 * value)}%`;
const namesOf = (marks: Marks): string =>
  listed([...new Set([...marks].flatMap(([part, marked]) => (marked.includes(1) ? part.name : [])))], 3);
const seen = (value: number, limit: number) => ({
  amount: { value: 100 * value, limit: 100 * limit, unit: '%' },
  words: `on ${percent(value)} of what can be seen (limit ${percent(limit)})`,
});

const asProp = ({ character }: FileSubject): Waiver | false =>
  subjectOf(character).value === 'prop' && {
    id: 'mechanism',
    evidence: 'the subject is a prop, which may be a glow, a lattice or a room',
  };

/** Engines differ on which side they draw of a skin whose joints are mirrored. */
const isMirroredSkin = (file: FileSubject, marks: Marks): boolean =>
  [...marks.keys()].some((part) => viewOf(file).signsOf(part).includes(-1));

function angleOf(turn: Matrix4): number {
  const { elements } = turn;
  return turn.determinant() < 0
    ? 180
    : Math.acos(Math.max((elements[0] + elements[5] + elements[10] - 1) / 2, -1)) * DEGREES;
}

const LIGHTING: Record<Mislit['code'], (turn?: Matrix4) => string> = {
  zero: () => 'have no direction',
  inverted: () => 'point into the surface',
  turned: (turn) =>
    turn && turn.determinant() > 0
      ? `are turned ${degrees(angleOf(turn))} from the faces`
      : 'are mirrored against the faces',
  scrambled: () => 'point every way',
  unrelated: () => 'do not follow the faces',
};

const lighting: Check = (file, { maxShare, blockShare }) => {
  const view = viewOf(file);
  return Object.keys(LIGHTING).flatMap((code) => {
    const mislit = mislitIn(view).filter((own) => own.code === code);
    const worst = highest(mislit, ({ part }) => part.triangles);
    if (!worst) return [];
    const marks: Marks = new Map(mislit.map(({ part, marked }) => [part, marked]));
    const value = view.share(marks);
    const limit = code === 'unrelated' ? Math.max(maxShare, UNRELATED_SHARE) : maxShare;
    if (value <= limit) return [];
    const mayBlock =
      code !== 'unrelated' && !isMirroredSkin(file, marks) && (!worst.turn || angleOf(worst.turn) > BLOCKING_TURN);
    const { amount, words } = seen(value, limit);
    return {
      size: sized(value / limit, mayBlock ? value / blockShare : 0),
      waivers: () => [code === 'unrelated' && asProp(file)],
      code: `normals-${code}`,
      ...view.place(marks),
      ...amount,
      message: `the normals of ${namesOf(marks)} ${LIGHTING[worst.code](worst.turn)}, so the light is wrong ${words}`,
      hint:
        code === 'unrelated'
          ? 'Unless they were edited for a toon look, clear the mesh’s custom normals and export it again.'
          : 'Apply the mesh’s rotation and scale, clear its custom normals, and export it again.',
      fixable: code !== 'unrelated',
    };
  });
};

const insideOut: Check = (file, { maxShare, blockShare }) => {
  const view = viewOf(file);
  const marks = insideOutIn(view);
  const value = view.share(marks, 'backs');
  if (value <= maxShare) return [];
  const { amount, words } = seen(value, maxShare);
  return [
    {
      size: sized(value / maxShare, isMirroredSkin(file, marks) ? 0 : value / blockShare),
      assumes: [isAsTaken(file)],
      waivers: () => [asProp(file)],
      code: 'inside-out',
      ...view.place(marks),
      ...amount,
      message: `faces of ${namesOf(marks)} point inwards, so they are culled or lit from behind, ${words}`,
      hint: 'Apply any negative scale and turn the faces outwards.',
      fixable: true,
    },
  ];
};

const holes: Check = (file, { maxShare, blockShare }) => {
  const view = viewOf(file);
  const holed = view.parts
    .map((part) => ({ part, ...holesOf(part) }))
    .filter((own) => own.holes >= LEAST_HOLES && !own.part.look?.isSeeThrough);
  const marks: Marks = new Map(holed.map(({ part, beside }) => [part, beside]));
  const value = view.share(marks);
  if (value <= maxShare) return [];
  // Through a hole in a closed skin, one sees the inside of its far wall.
  const inside = view.share(new Map(holed.map(({ part, beside }) => [part, beside.map(() => 1)])), 'backs');
  const { amount, words } = seen(value, maxShare);
  return [
    {
      size: sized(Math.min(value, 2 * inside) / maxShare, Math.min(value, 4 * inside) / blockShare),
      assumes: [isAsTaken(file)],
      waivers: () => [asProp(file)],
      code: 'holes',
      ...view.place(marks),
      ...amount,
      message: `triangles are missing from ${namesOf(marks)}, in about ${count(
        holed.reduce((sum, own) => sum + own.holes, 0),
        'place',
      )} ${words}`,
      hint: 'Triangulate the mesh before export, and look at any step that simplifies or compresses it.',
      explains: ['skin-tear'],
    },
  ];
};

const scrambledTargets: Check = (file, { maxDistance }) => {
  const scrambled = scrambledIn(file);
  const worst = highest(scrambled, ({ mesh, target }) => mesh.reaches[target]);
  if (!worst) return [];
  const [value, limit] = [worst.mesh.reaches[worst.target], maxDistance * skinScaleOf(file.character)];
  return [
    {
      size: sized(value / limit),
      code: 'morph-offsets',
      ...viewOfTarget(file, worst).place(worst.marks),
      value,
      limit,
      unit: 'm',
      message: `${targetName(worst.mesh, worst.target)} throws neighbouring vertices apart, by up to ${length(value)} (limit ${length(limit)})${scrambled.length > 1 ? `, as ${count(scrambled.length - 1, 'other target does', 'other targets do')}` : ''}`,
      hint: 'Its offsets are in another order than the vertices. Export it again, without the step that welds or reorders them.',
    },
  ];
};

const mislitTargets: Check = (file, { maxShare }) => {
  const sum = (marks: Marks): number =>
    [...marks.values()].reduce((all, marked) => all + marked.filter(Boolean).length, 0);
  const worst = highest(mislitTargetsIn(file), ({ marks }) => sum(marks));
  if (!worst) return [];
  const view = viewOfTarget(file, worst);
  const [value, limit] = [view.share(worst.marks), FACE_SHARE * maxShare];
  if (value <= limit) return [];
  return [
    {
      size: sized(value / limit),
      code: 'morph-normals',
      ...view.place(worst.marks),
      ...seen(value, limit).amount,
      message: `${targetName(worst.mesh, worst.target)} turns the normals of ${count(sum(worst.marks), 'triangle')} away from their faces`,
      hint: 'Export the target again, or export it without normals.',
      fixable: true,
    },
  ];
};

export default defineBuiltIn({
  id: 'mesh-surface',
  scope: 'file',
  summary: 'A mesh is lit from the wrong side, inside out or holed, or a morph target shatters it.',
  reports:
    'Normals that are turned, mirrored, inverted, zero or scrambled, in a mesh or a morph target; faces that point inwards; many missing triangles; morph offsets in the wrong order. Unlit materials, outlines and smoothly edited normals are left alone.',
  blocks: 'Wrong normals, inward faces or holes on half of what can be seen, unless the skin’s joints are mirrored.',
  options,
  check({ file: { opened }, options: limits }) {
    if (opened.model.parts.length === 0) return inapplicable('the file has no mesh of its own');
    return [insideOut, lighting, holes, scrambledTargets, mislitTargets].flatMap((check) => check(opened, limits));
  },
  repair: { name: 'normals', reshape: mendSurface },
});
