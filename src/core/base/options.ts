import * as z from 'zod';
import { MotionQcError, toErrorRecord } from './errors.js';
import { parseWith } from './json.js';

/** Any number, so that each option's own check can say what is wrong with it. */
export const anyNumber = z.custom<number>((value) => typeof value === 'number', 'expected a number');
export const anyFunction = z.custom<never>((value) => typeof value === 'function', 'expected a function');
export const strings = z.array(z.string());

/** A schema for each option of `Options`, so that the compiler keeps the two in step. */
export type OptionShape<Options> = Record<keyof Options, z.ZodType>;

/** Refuses an option that `command` does not have, or one of the wrong type. Null and undefined stand for not given. */
export function vetOptions<Options extends object>(
  command: string,
  shape: OptionShape<NoInfer<Options>>,
  options: Options,
): Options {
  const given = Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined && value !== null),
  );
  try {
    parseWith(z.strictObject(shape as z.ZodRawShape).partial(), given, `The options of ${command}`);
  } catch (error) {
    const { message, hint } = toErrorRecord(error);
    throw new MotionQcError(
      'USAGE',
      message,
      hint.includes('JSON Schema') ? 'Correct the value, or leave it out.' : hint,
    );
  }
  return given as Options;
}
