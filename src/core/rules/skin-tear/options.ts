import * as z from 'zod';
import type { SampledClip } from '../../measure/sampled-clip.js';
import type { Fault } from '../api/fault.js';

const positive = (value: number, meaning: string) => z.number().positive().default(value).describe(meaning);

export const options = z.strictObject({
  maxGrowth: positive(0.17, 'Metres that an edge may grow, if it also passes maxStretch.'),
  maxStretch: positive(6, 'Times its modelled length that an edge may reach, if it also passes maxGrowth.'),
  blockGrowth: positive(
    0.26,
    'The growth that blocks at twice maxStretch. Two and a half times this blocks at 3 times.',
  ),
  maxTwist: positive(140, 'Degrees that skin may stay wrung between two joints for half of the clip.'),
  blockTwist: positive(150, 'The twist that blocks.'),
  maxDrift: positive(0.018, 'Metres that the body may move from under a piece that no joint carries.'),
  blockDrift: positive(0.035, 'The drift that blocks.'),
  maxSeam: positive(0.01, 'Metres that a seam may open. It blocks if much of the inside shows.'),
  maxGap: positive(0.14, 'Metres that a wrong joint or bind matrix may carry a piece from the body. More blocks.'),
});

type Options = z.output<typeof options>;
export type Check = (clip: SampledClip, limits: Options) => Fault | undefined;
