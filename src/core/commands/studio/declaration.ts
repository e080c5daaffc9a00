import { dirname, relative, resolve } from 'pathe';
import { globOfFile, globOfName } from '../../base/globs.js';
import type { Override } from '../../config/config-schema.js';
import type { Finding, Report } from '../../gate/report.js';

// What a page can declare, and the override that says it. The pages load this, so it imports none of the engine.

/** How a finding is meant: a fact of the clip explains it, it is accepted as it is, or its rule does not apply. */
export const WAYS = ['fact', 'baseline', 'rule'] as const;

export type Way = (typeof WAYS)[number];

export type FactValue = string | number | string[];

/** `clip` and `finding` are places in the file's report. Without `clip`, it is about the file. */
export type Declaration = { path: string; clip?: number } & (
  | { finding: number; way: Way }
  | { setting: string; value: FactValue }
  | { accept: string }
);

/** The working folder and the config file, as absolute paths. The config need not be there yet. */
export interface ConfigPlace {
  cwd: string;
  config: string;
}

/** The fact of a clip that would explain a finding, if there is one. */
export function factBehind({ rule, code }: Finding): { settings: Override; meaning: string } | undefined {
  if (rule === 'loop-seam' && code === undefined)
    return { settings: { kind: 'one-shot' }, meaning: 'The clip plays once, and is no loop.' };
  if (rule === 'floating') return { settings: { support: 'airborne' }, meaning: 'The body is meant to be in the air.' };
  return undefined;
}

/** Only a rule's own errors and warnings can be declared away. No setting excuses what could not be read or played. */
export function canBeIntended({ rule, code = '', severity }: Finding, rules: Report['rules']): boolean {
  return severity !== 'info' && !/^(broken-key|unreadable)/.test(code) && rules.some(({ id }) => id === rule);
}

/** A path of the report, from the config's folder. Without `place`, the config is in the working folder. */
export function fromConfig(path: string, place?: ConfigPlace): string {
  return place ? relative(dirname(place.config), resolve(place.cwd, path)) : path;
}

/** An override for one clip or, with no `clip`, for one file. */
export function overrideFor(path: string, clip: string | undefined, settings: Override, place?: ConfigPlace): Override {
  return {
    files: globOfFile(fromConfig(path, place)),
    clips: clip === undefined ? undefined : globOfName(clip),
    ...settings,
  };
}

/** The settings that declare a fact. The report names a mesh by its path, and props by their very names. */
export function settingsOfFact(setting: string, value: FactValue, place?: ConfigPlace): Override {
  if (setting === 'mesh') return { mesh: fromConfig(String(value), place) };
  return { [setting]: Array.isArray(value) ? value.map(globOfName) : value };
}
