import { plain } from '../core/base/escape.js';
import { listed } from '../core/base/text.js';

interface Written {
  path: string;
  written: boolean;
  stateSets?: string[];
  game?: { engine: string; project: string; isNamed: boolean };
}

/** A path as a word of a command line. */
const word = (path: string): string => plain(/[^\w./:@+\\-]/.test(path) ? `"${path}"` : path);

function lineOf({ path, written, stateSets, game }: Written): string {
  const where = game?.project === '.' ? 'here' : `in ${plain(game?.project ?? '')}`;
  if (!written) {
    const lack =
      game && !game.isNamed && `; add "project": ${JSON.stringify(game.project)} to it, for the ${game.engine} project`;
    return `kept     ${plain(path)}, which was already there${lack || ''}`;
  }
  const drafts = stateSets && `, with a draft state set for ${plain(listed(stateSets))}: correct it to match the game`;
  const archive = path.endsWith('.tgz') && ', this version of motionqc, which the workflow installs';
  return `wrote    ${plain(path)}${game ? `, for the ${game.engine} project ${where}` : ''}${drafts || archive || ''}`;
}

/** `command` starts motionqc here, word by word. */
function gameSteps(files: Written[], { project, isNamed }: NonNullable<Written['game']>, command: string[]): string[] {
  const check = [...command, 'check', ...(isNamed ? [] : ['--project', project])].map(word).join(' ');
  const written = files.filter((file) => file.written).map(({ path }) => word(path));
  return [
    '  # Judge all that the game plays.',
    `  ${check}`,
    '  # Accept today’s findings, so that only new ones block.',
    `  ${check} --update-baseline`,
    '  # Commit these, and each pull request is checked.',
    `  git add ${[...written, 'motionqc.baseline.json'].join(' ')}`,
  ];
}

const LIBRARY_STEPS = [
  '  git add package.json package-lock.json the workflow runs the motionqc in your lock file, so it must have been',
  '                                         installed from its git URL, or from a tarball that is committed too',
  '  npx motionqc check .                   see where the library stands',
  '  npx motionqc check . --update-baseline accept today’s findings, so that only new ones block',
];

export function initText(files: Written[], command: string[]): string {
  const [{ game }] = files;
  return [...files.map(lineOf), '', 'Next:', ...(game ? gameSteps(files, game, command) : LIBRARY_STEPS)].join('\n');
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
    `  npx motionqc build ${word(recipe.path)}`,
  ].join('\n');
}

export function addOnText(file: Written): string {
  return [
    lineOf(file),
    '',
    'Next: drag it into Blender’s window. Before Blender 4.2, use Edit > Preferences > Add-ons > Install, and tick motionqc.',
    'Then press N in the 3D viewport, open the motionqc tab, and press Check Character.',
  ].join('\n');
}
