import * as z from 'zod';
import type { SampledClip } from '../../measure/sampled-clip.js';
import type { Fault } from '../api/fault.js';

const positive = (value: number, meaning: string) => z.number().positive().default(value).describe(meaning);

export const options = z.strictObject({
  maxGap: positive(0.08, 'Metres of air between a prop and the hand that holds it in the file’s other clips.'),
  blockGap: positive(0.4, 'The gap that blocks, if the prop is never in the hand and the other clips agree.'),
  maxLag: positive(0.03, 'Metres that a prop may trail its hand, where its keys are early or late.'),
  maxTurn: positive(45, 'Degrees that a prop may be turned in its hand, where all other clips hold it alike.'),
});

/** Of one of the character’s props, by its place among them. */
export type Check = (clip: SampledClip, prop: number, limits: z.output<typeof options>) => Fault | undefined;
