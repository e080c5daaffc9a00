import { resolve } from 'pathe';
import { displayPath } from '../../core/base/paths.js';
import type { FileReport, Notice } from '../../core/gate/report.js';
import { gameAround } from '../find-game.js';
import { repositoryOf } from '../git.js';

/** Many faults are in takes and frames that a game does not play, which only its project shows. */
export function unreadProjectNotices(files: FileReport[], cwd: string): Notice[] {
  const blocked = files.find(({ verdict, clips }) => verdict === 'fail' && clips.length > 0);
  const game = blocked && gameAround(resolve(cwd, blocked.path), repositoryOf(cwd) ?? cwd);
  if (!game) return [];
  const option = `--project "${displayPath(cwd, game.folder) || '.'}"`;
  return [
    {
      code: 'PROJECT_NOT_READ',
      message: `The ${game.engine} project was not read, so takes and frames that the game does not play were judged too. Add ${option} to judge what it plays, or --no-project to judge the files alone.`,
    },
  ];
}
