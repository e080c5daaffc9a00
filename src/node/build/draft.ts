import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'pathe';
import { MotionQcError, messageOf } from '../../core/base/errors.js';
import { displayPath } from '../../core/base/paths.js';
import { draftRecipe, type RecipeDraft } from '../../core/commands/build/draft-recipe.js';
import { configFor } from '../config-for.js';
import { discover } from '../discover.js';
import { writeJson } from '../output.js';
import { isDirectory, nodePlatform } from '../platform.js';
import { Pool } from '../pool.js';
import { withoutBuilt } from './receipts.js';

const RECIPE = 'motionqc.recipe.json';
const SCHEMA = 'node_modules/motionqc/schemas/recipe.schema.json';

/** Drafts a recipe into a folder, from the models under it. One that is there is left alone. */
export async function writeRecipe(
  folder: string,
): Promise<{ path: string; written: boolean; leftOut?: RecipeDraft['leftOut'] }> {
  if (!isDirectory(folder))
    throw new MotionQcError('USAGE', `${folder} is not a folder.`, 'Give the folder of a character’s files.');
  const path = displayPath(nodePlatform.cwd(), join(resolve(folder), RECIPE));
  if (existsSync(path)) return { path, written: false };

  const config = await configFor({}, [folder]);
  const inputs = (await withoutBuilt(discover([folder], config))).map((model) => ({
    path: model,
    shown: relative(resolve(folder), resolve(model)),
  }));
  const pool = new Pool();
  const outcomes = await Promise.allSettled(inputs.map((input) => pool.run('surveyFile', { ...input, config })));
  await pool.close();

  const draft = draftRecipe(
    outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : [])),
    inputs.map(({ shown }) => shown),
    resolve(folder),
  );
  const unreadable = outcomes.flatMap((outcome, at) =>
    outcome.status === 'rejected' ? { path: inputs[at].shown, reason: messageOf(outcome.reason) } : [],
  );
  if (!draft)
    throw new MotionQcError(
      'NO_FILES',
      `No model under ${folder} has a mesh${unreadable.length > 0 ? ' and can be read' : ''}, so there is no body.`,
      'Put the character’s own model into that folder.',
    );
  await writeJson(path, { $schema: relative(resolve(folder), resolve(SCHEMA)), ...draft.recipe });
  return { path, written: true, leftOut: [...draft.leftOut, ...unreadable] };
}
