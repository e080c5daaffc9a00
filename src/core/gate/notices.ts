import { parse } from 'pathe';
import { matchesName } from '../base/globs.js';
import { readName } from '../profile/clip-name.js';
import type { FileReport, Notice } from './report.js';

/** A misspelt --loop would otherwise leave its clips unchecked without a word. */
export function idleLoopNotices(globs: string[], files: FileReport[]): Notice[] {
  if (globs.length === 0) return [];
  const names = files.flatMap(({ path, clips }) =>
    clips.flatMap(({ name }) => [name, readName(name, parse(path).name, clips.length).text]),
  );
  return [...new Set(globs)]
    .filter((glob) => !names.some((name) => matchesName(glob, name)))
    .map((glob) => ({
      code: 'NO_SUCH_CLIP',
      message: `--loop ${glob} matches no clip. "motionqc inspect" lists their names.`,
    }));
}
