import * as z from 'zod';
import type { StateContext } from '../api/state-rule.js';

export const options = z.strictObject({
  final: z.array(z.string()).default([]).describe('Names of the states that need no way out. A death never does.'),
  maxLeak: z
    .number()
    .positive()
    .default(0.03)
    .describe('Metres by which a property that is left unkeyed may displace the body.'),
});

export type Context = StateContext<z.output<typeof options>>;
