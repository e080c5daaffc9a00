import type { SampledClip } from '../measure/sampled-clip.js';
import { nameSays } from './clip-name.js';
import type { Meaning } from './vocabulary.js';

/** Why a clip may do what would otherwise be a fault, where only its name can say that it is meant. */
export const REASONS = {
  sideways: ['sideways', 'turn'],
  turn: ['turn'],
  pose: ['pose', 'additive'],
  slope: ['slope', 'aloft', 'jump', 'transition'],
  slow: ['slow'],
  leaning: ['leaning', 'pose'],
  skid: ['skid', 'turn', 'blow', 'action', 'tumble', 'jump', 'gesture', 'walk', 'run', 'crawl'],
  layer: ['layer', 'pose'],
  vanishing: ['vanishing'],
  ending: ['vanishing', 'death'],
} satisfies Record<string, Meaning[]>;

export function reasonFor(clip: SampledClip, reason: keyof typeof REASONS): string | undefined {
  return nameSays(clip, ...REASONS[reason]);
}
