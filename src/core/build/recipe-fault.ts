import { MotionQcError } from '../base/errors.js';
import { nearestOf, suggest } from '../base/json.js';

/** Of more choices than this, a hint names only the nearest. */
const MOST_LISTED = 12;

/** A fault at a key of the recipe, such as "parts.1.attach". */
export function recipeFault(key: string, message: string, hint: string): MotionQcError {
  return new MotionQcError('RECIPE_INVALID', `The recipe’s ${key}: ${message}`, hint);
}

/** A hint that offers the nearest of `choices`. */
export function nameHint(name: string, choices: string[], ifNone: string): string {
  const distinct = [...new Set(choices)];
  if (distinct.length === 0) return ifNone;
  return distinct.length > MOST_LISTED ? nearestOf(name, distinct).trim() : suggest(name, distinct);
}

/** A name that the recipe gives, and that is not among `choices`. The hint offers the nearest. */
export function unknownName(
  key: string,
  message: string,
  name: string,
  choices: string[],
  ifNone: string,
): MotionQcError {
  return recipeFault(key, message, nameHint(name, choices, ifNone));
}

/** A message of `edit`, with its flags spelt as the recipe's keys. */
export function inRecipeTerms(text: string): string {
  return text.replace(
    /(?<![\w-])--([a-z][a-z-]*)/g,
    (_, flag: string) => `"${flag.replace(/-(.)/g, (__, letter: string) => letter.toUpperCase())}"`,
  );
}

/** Runs a step on a file that the recipe names, so that a failure says which. It keeps its own code. */
export async function atKey<Value>(key: string, path: string, step: () => Promise<Value> | Value): Promise<Value> {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof MotionQcError) || error.code === 'RECIPE_INVALID') throw error;
    const { code, message, hint } = error;
    const isOfEdit = ['USAGE', 'RANGE_INVALID', 'NO_LOOP', 'EDIT_IMPOSSIBLE'].includes(code);
    const [cause, remedy] = [message, hint].map((text) => (isOfEdit ? inRecipeTerms(text) : text));
    throw new MotionQcError(
      code === 'USAGE' ? 'RECIPE_INVALID' : code,
      `The recipe’s ${key} (${path}): ${cause}`,
      remedy,
    );
  }
}
