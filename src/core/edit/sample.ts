import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';

/** Evaluates an edit's keys on the same character, for an edit that measures its own steps. */
export type Sample = (keys: Clip) => SampledClip;
