import { type MorphedMesh, morphedMeshesOf, siteOf, targetName, weightSeries } from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinScaleOf } from '../../measure/skin-shape.js';
import type { FaultSeries } from '../api/fault.js';
import type { Options } from './options.js';

/** One target on the frame on which its weight is furthest from 0. */
export interface Peak {
  mesh: MorphedMesh;
  target: number;
  frame: number;
  weight: number;
  series: Float32Array;
}

export function peaksOf(clip: SampledClip): Peak[] {
  return morphedMeshesOf(clip.character.model).flatMap((mesh) =>
    mesh.reaches.map((_, target) => {
      const series = weightSeries(clip, mesh, target);
      let frame = 0;
      for (let at = 1; at < series.length; at++) if (Math.abs(series[at]) > Math.abs(series[frame])) frame = at;
      return { mesh, target, frame, weight: series[frame], series };
    }),
  );
}

/** The fields that say where, and the words that name the target. */
export function locate(
  clip: SampledClip,
  { mesh, target, frame }: Pick<Peak, 'mesh' | 'target' | 'frame'>,
  ...others: number[]
) {
  const { node, position } = siteOf(clip, mesh, target, frame);
  const { name, targetNames } = mesh.part;
  const series = (): FaultSeries => ({
    title: 'Morph weight',
    lines: [target, ...others].map((own) => ({
      label: targetNames[own] || `target ${own}`,
      values: weightSeries(clip, mesh, own),
    })),
  });
  return {
    where: { frame, mesh: name, joint: clip.jointName(node), position: position.toArray() },
    series,
    subject: targetName(mesh, target),
  };
}

/** Whether a change of this much weight moves a target visibly. */
export const showing = (
  clip: SampledClip,
  { maxDistance }: Options,
  { mesh, target }: Pick<Peak, 'mesh' | 'target'>,
  weight = 1,
): boolean => weight * mesh.reaches[target] > maxDistance * skinScaleOf(clip.character);
