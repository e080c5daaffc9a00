import { fileURLToPath, pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { hasClip, type Stage } from './stage.js';
import { type Body, type Sort, SUBJECTS, type Subject } from './subjects.js';

export type Law = 'continuity' | 'support' | 'range' | 'surface' | 'use';

/** A kind of fault. */
export interface Kind {
  id: string;
  law: Law;
  /** The public bug report that it follows. */
  report?: string;
  fault: string;
  /** The sorts of clip that take it, for each body. */
  on: Partial<Record<Body, Sort[]>>;
  /** Matches "SUBJECT-SORT", where the fault does not show on all of them. */
  only?: RegExp;
  /** The least severity that is right. */
  due: 'warning' | 'error';
  /** It spoils a mesh or several clips, so a finding on any clip counts. */
  wholeFile?: true;
  seed(stage: Stage): void;
}

/** The `KINDS` of every file in the folder of a set. */
export async function kindsIn(set: string): Promise<Kind[]> {
  const files = globSync(`${set}/*.ts`, { cwd: fileURLToPath(new URL('.', import.meta.url)), absolute: true }).sort();
  const modules: { KINDS: Kind[] }[] = await Promise.all(files.map((file) => import(pathToFileURL(file).href)));
  return modules.flatMap(({ KINDS }) => KINDS);
}

export function trialsOf({ on, only }: Kind): { subject: Subject; sort: Sort; name: string }[] {
  return SUBJECTS.flatMap((subject) =>
    (on[subject.body] ?? []).map((sort) => ({ subject, sort, name: `${subject.id}-${sort.replace(' ', '-')}` })),
  ).filter(({ subject, sort, name }) => hasClip(subject, sort) && (only?.test(name) ?? true));
}
