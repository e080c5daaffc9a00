import * as z from 'zod';

const positive = (value: number, meaning: string) => z.number().positive().default(value).describe(meaning);

export const options = z.strictObject({
  maxWeight: positive(2, 'How far from 0 a weight may go, either way.'),
  maxFaceWeight: positive(
    1.25,
    'The same for a face. Its lids and mouth shapes may go as far under 0 as this is over 1.',
  ),
  blockWeight: positive(4, 'The weight that blocks, if it also passes blockDistance.'),
  maxJump: positive(0.4, 'How far a weight may jump out of line in a thirtieth of a second.'),
  maxShake: positive(0.06, 'How far a weight may move to and fro from frame to frame.'),
  maxSeam: positive(0.2, 'How far a weight may end a loop from where it starts.'),
  maxDistance: positive(0.003, 'Metres that any of these may move a vertex without being reported.'),
  blockDistance: positive(0.05, 'Metres of it at which a weight, a spike or a seam blocks.'),
  maxReach: positive(1, 'Metres that a target may move a vertex of a jointed character. More blocks.'),
});

export type Options = z.output<typeof options>;
