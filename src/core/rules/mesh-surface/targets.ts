import { highest } from '../../base/series.js';
import { areaShare, lengthAt } from '../../measure/faces.js';
import { type MorphedMesh, morphedMeshesOf, type Roughness, roughnessOf, weightSeries } from '../../measure/morphs.js';
import { spoiledBy } from '../../measure/normals.js';
import type { Part } from '../../motion/model.js';
import { topologyOf } from '../../motion/topology.js';
import type { FileSubject } from '../api/file-subject.js';
import { type Marks, playableClips, View, viewOf } from './view.js';

/** What a shuffled target is at least, in any of three ways. A smooth one is rough only round its rim, so less so as it grows. */
const SHUFFLED: Roughness[] = [
  { moved: 24, alongEdges: 0.85, betweenCopies: 0 },
  { moved: 200, alongEdges: 0.55, betweenCopies: 0 },
  { moved: 8, alongEdges: 0.2, betweenCopies: 0.3 },
];
/** The share of what a target moves that it must light wrongly. Any sharp fold spoils a few triangles. */
const LEAST_SPOILED = 0.25;

/** One morph target, and the triangles on which it goes wrong. */
export interface BadTarget {
  mesh: MorphedMesh;
  target: number;
  marks: Marks;
}

function badTargets(file: FileSubject, mark: (part: Part, target: number) => Uint8Array | undefined): BadTarget[] {
  return morphedMeshesOf(file.model).flatMap((mesh) => {
    const parts = viewOf(file).parts.filter(({ node }) => node === mesh.node);
    return mesh.reaches.flatMap((_, target) => {
      const marks = parts.flatMap((part): [Part, Uint8Array][] => {
        const marked = mark(part, target);
        return marked?.includes(1) ? [[part, marked]] : [];
      });
      return marks.length > 0 ? { mesh, target, marks: new Map(marks) } : [];
    });
  });
}

function trianglesWith(part: Part, offsets: Float32Array): Uint8Array {
  const { drawn } = topologyOf(part);
  return new Uint8Array(drawn.length / 3).map((_, at) =>
    Number([0, 1, 2].some((k) => lengthAt(offsets, drawn[at * 3 + k]) > 0)),
  );
}

/** The targets whose offsets are in another order than the vertices. */
export function scrambledIn(file: FileSubject): BadTarget[] {
  return badTargets(file, (part, target) => {
    const offsets = part.morphs[target];
    if (!offsets?.some(Boolean)) return undefined;
    const { moved, alongEdges, betweenCopies } = roughnessOf(part, offsets);
    const isShuffled = SHUFFLED.some(
      (least) => moved >= least.moved && alongEdges >= least.alongEdges && betweenCopies >= least.betweenCopies,
    );
    return isShuffled ? trianglesWith(part, offsets) : undefined;
  });
}

/** The targets whose normal offsets turn the light away from the shape that they make. */
export function mislitTargetsIn(file: FileSubject): BadTarget[] {
  return badTargets(file, (part, target) => {
    const turns = part.morphNormals?.[target];
    if (!part.normals || !turns?.some(Boolean) || part.look?.isUnlit || part.look?.isSeeThrough) return undefined;
    const spoiled = spoiledBy(part, part.normals, target, viewOf(file).signsOf(part));
    if (!spoiled.includes(1)) return undefined;
    const moved = trianglesWith(part, part.morphs[target] ?? turns);
    return areaShare([[part, spoiled]]) > LEAST_SPOILED * areaShare([[part, moved]]) ? spoiled : undefined;
  });
}

/** The frame on which some clip shows most of a target. */
export function viewOfTarget(file: FileSubject, { mesh, target }: BadTarget): View {
  const peaks = playableClips(file).map((clip) => {
    const series = weightSeries(clip, mesh, target).map(Math.abs);
    const frame = highest(series.keys(), (at) => series[at]) ?? 0;
    return { clip, frame, weight: series[frame] };
  });
  const peak = highest(peaks, ({ weight }) => weight);
  return peak?.weight ? new View(file.model, peak.clip, peak.frame) : viewOf(file);
}
