import type { Finding } from '../gate/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { nodeNamed } from '../motion/model.js';
import { frameClip, skeletonViewOf } from './framing.js';
import type { ClipReview, Plot } from './review-data.js';

/** The camera holds this many frames, evenly spread. */
const FRAMED_SAMPLES = 12;

/** What a page needs to play and plot a clip. */
export function reviewClip(clip: SampledClip, findings: Finding[], plots: Plot[]): ClipReview {
  const { rig } = clip.character.model;
  const samples = Math.min(clip.frames, FRAMED_SAMPLES);
  const spread = Array.from({ length: samples }, (_, at) => Math.round((at * (clip.frames - 1)) / (samples - 1 || 1)));
  return {
    skeleton: skeletonViewOf(clip.character),
    framing: frameClip(clip, spread, findings),
    nodes: findings.flatMap(({ joint }): ClipReview['nodes'] =>
      joint ? [[joint, rig.sourceIndices[nodeNamed(rig, joint)] ?? -1]] : [],
    ),
    plots,
  };
}
