import { plain } from '../core/base/escape.js';
import { listed } from '../core/base/text.js';

export function initText(files: { path: string; written: boolean; stateSets?: string[] }[]): string {
  const lines = files.map(({ path, written, stateSets }) =>
    written
      ? `wrote    ${plain(path)}${stateSets ? `, with a draft state set for ${plain(listed(stateSets))}: correct it to match the game` : ''}`
      : `kept     ${plain(path)}, which was already there`,
  );
  return [
    ...lines,
    '',
    'Next:',
    '  git add package.json package-lock.json the workflow runs the motionqc in your lock file, so it must have been',
    '                                         installed from its git URL, or from a tarball that is committed too',
    '  npx motionqc check .                   see where the library stands',
    '  npx motionqc check . --update-baseline accept today’s findings, so that only new ones block',
  ].join('\n');
}

export function recipeText(recipe: {
  path: string;
  written: boolean;
  leftOut?: { path: string; reason: string }[];
}): string {
  const path = plain(recipe.path);
  return [
    recipe.written ? `wrote    ${path}` : `kept     ${path}, which was already there`,
    ...(recipe.leftOut ?? []).map((own) => `left out ${plain(own.path)}: ${plain(own.reason)}`),
    '',
    'Next: check which file is the body and where each part attaches, and then run',
    `  npx motionqc build ${/\s/.test(path) ? `"${path}"` : path}`,
  ].join('\n');
}
