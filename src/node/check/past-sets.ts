import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Config } from '../../core/config/config.js';
import type { SetReport } from '../../core/gate/report.js';
import type { StateSet } from '../../core/states/state-set.js';
import type { Past } from '../past-platform.js';
import { forwardSlashes } from '../platform.js';
import type { Base } from './base.js';
import type { Started } from './run.js';

const NO_PICTURES = { sheets: false, reviews: false, model: false };

interface Setting {
  base: Base;
  past: Past;
  started: Started;
  /** The config, with the engine's import settings as they were. */
  config: Config;
  /** The sets that the engine's project had. */
  ofEngine: StateSet[];
  /** Of the moved files, by the paths that they have today. */
  formerPaths: Map<string, string>;
}

/** Today's config names moved files by today's paths. */
function withFormerPaths(set: StateSet, { started, formerPaths }: Setting): StateSet {
  if (formerPaths.size === 0) return set;
  const former = new Map([...formerPaths].map(([path, earlier]) => [resolve(path), forwardSlashes(resolve(earlier))]));
  const formerOf = (path: string): string => former.get(resolve(path)) ?? path;
  const { files: today, unmatched } = started.stateSets.find(({ name }) => name === set.name) ?? set;
  const files = [...new Set([...set.files, ...today.filter((path) => formerOf(path) !== path)].map(formerOf))];
  const states = set.states.map((state) => ({
    ...state,
    members: state.members.map((member) => ({ ...member, file: member.file && formerOf(member.file) })),
  }));
  return { ...set, files, states, unmatched };
}

/** The state sets as they were at the base: the engine's own of that time, and today's config's on the files of that time. */
export class EarlierSets {
  readonly #sets: StateSet[];
  readonly #setting: Setting;

  /** If no model has changed, the config's sets have the files that they had. */
  static async read(setting: Setting, hasOtherModels: boolean): Promise<EarlierSets> {
    const { started, past, ofEngine } = setting;
    const declared =
      hasOtherModels && started.stateSets.length > 0
        ? await started.pool.run('declaredSets', { config: started.config, past })
        : started.stateSets;
    return new EarlierSets([...declared.map((set) => withFormerPaths(set, setting)), ...ofEngine], setting);
  }

  private constructor(sets: StateSet[], setting: Setting) {
    this.#sets = sets;
    this.#setting = setting;
  }

  #earlierOf({ name, source }: StateSet): StateSet | undefined {
    const namesakes = this.#sets.filter((set) => set.name === name);
    return namesakes.find((set) => set.source === source) ?? namesakes.at(0);
  }

  /** Those of today's `sets` that differ, or play a file that does. `changed` are the files that are judged again. */
  async touched(sets: StateSet[], changed: string[]): Promise<StateSet[]> {
    const judged = new Set(changed.map((path) => resolve(path)));
    const touched: StateSet[] = [];
    for (const set of sets) {
      let differs = JSON.stringify(set) !== JSON.stringify(this.#earlierOf(set));
      for (const path of set.files)
        differs ||= judged.has(resolve(path)) || (await this.#setting.base.statusOf(path)) !== 'same';
      if (differs) touched.push(set);
    }
    return touched;
  }

  /** Undefined for a set that is new, has only new files, or could not be judged then. It is judged in full. */
  async judge(today: StateSet): Promise<SetReport | undefined> {
    const { base, past, started, config } = this.#setting;
    const set = this.#earlierOf(today);
    const isAdded = async (path: string): Promise<boolean> =>
      existsSync(path) && (await base.statusOf(path)) === 'added';
    if (!set || (today.files.length > 0 && (await Promise.all(set.files.map(isAdded))).every(Boolean)))
      return undefined;
    const job = { set, config, past, pictures: NO_PICTURES };
    return (await started.pool.run('checkSet', job, [], set.files.length + 1).catch(() => undefined))?.report;
  }
}
