import { dirname, resolve } from 'pathe';
import * as z from 'zod';
import { MotionQcError } from '../../base/errors.js';
import { matchesName, matchesPath } from '../../base/globs.js';
import { parseWith } from '../../base/json.js';
import type { Platform } from '../../base/platform.js';
import { listed } from '../../base/text.js';
import { type ConfigFile, configSchema, FILE_SETTINGS, type Override } from '../../config/config-schema.js';
import { type FileEdit, SettingsText } from '../../config/settings-text.js';
import { Baseline } from '../../gate/baseline.js';
import type { FileReport, Finding, Report } from '../../gate/report.js';
import { findingsOf } from '../../gate/verdict.js';
import { builtInRigMaps } from '../../rig/rig-map.js';
import {
  type ConfigPlace,
  canBeIntended,
  type Declaration,
  type FactValue,
  factBehind,
  overrideFor,
  settingsOfFact,
  type Way,
} from './declaration.js';

// Turns a declaration into a change of the config or the baseline. Nothing is written here.

/** What a declaration is made in. */
export interface Ground {
  platform: Platform;
  place: ConfigPlace;
  /** The path of the baseline, which need not be there yet. Absent if the run takes none. */
  baseline?: string;
  rules: Report['rules'];
  file: FileReport;
  /** The file's entry in `check --against`, for its last export. */
  against?: FileReport;
}

export interface Declared {
  /** Such as "Accepted loop-seam in Walk". */
  summary: string;
  edit: FileEdit;
}

const outOfDate = (what: string): MotionQcError =>
  new MotionQcError('USAGE', `${what} is no longer in the report.`, 'Look at the file’s findings again.');

/** The values that each fact can be given, for those that have a list. */
export function factChoices(): Record<string, string[]> {
  const lists = Object.entries(configSchema.shape).flatMap(([setting, schema]) => {
    const inner = schema.unwrap();
    return inner instanceof z.ZodEnum ? [[setting, inner.options]] : [];
  });
  return { ...Object.fromEntries(lists), rigMap: [...builtInRigMaps().keys()] };
}

function openConfig({ platform, place }: Ground): { text: SettingsText; held: ConfigFile } {
  const text = new SettingsText(platform, place.config);
  return { text, held: parseWith(configSchema, text.value, place.config) };
}

/** Joins the override that is there for the same place, unless a later one could undo it. */
function withOverride(ground: Ground, clip: string | undefined, settings: Override): FileEdit {
  const { file, place } = ground;
  const override = overrideFor(file.path, clip, settings, place);
  parseWith(configSchema, { overrides: [override] }, 'The declaration');
  const { text, held } = openConfig(ground);
  const { overrides = [] } = held;
  const { files, clips, rules = {}, ...facts } = override;
  const at = overrides.findLastIndex((own) => own.files === files && own.clips === clips);
  const contests = (later: Override): boolean =>
    later.builtInRules !== undefined ||
    Object.keys(facts).some((key) => key in later) ||
    Object.keys(rules).some((id) => id in (later.rules ?? {}));
  const reaches = (later: Override): boolean =>
    (!later.files || matchesPath(later.files, dirname(place.config), resolve(place.cwd, file.path))) &&
    (!later.clips || clip === undefined || matchesName(later.clips, clip));
  if (at < 0 || overrides.slice(at + 1).some((later) => contests(later) && reaches(later))) {
    text.append(['overrides'], override);
    return text.edit;
  }
  for (const [key, value] of Object.entries(facts)) text.set(['overrides', at, key], value);
  for (const [id, level] of Object.entries(rules)) {
    const hasOptions = typeof overrides[at].rules?.[id] === 'object';
    text.set(['overrides', at, 'rules', id, ...(hasOptions ? ['severity'] : [])], level);
  }
  return text.edit;
}

/** A finding with those that follow from it, which would otherwise go on blocking. */
function withSymptoms(cause: Finding, among: Finding[]): Finding[] {
  const found = new Set([cause]);
  for (const { rule } of found)
    for (const own of among) if (own.causedBy === rule && own.severity !== 'info') found.add(own);
  return [...found];
}

function intend(ground: Ground, clipAt: number | undefined, findingAt: number, way: Way): Declared {
  const { file, platform, baseline } = ground;
  const clip = clipAt === undefined ? undefined : file.clips[clipAt];
  const finding = (clipAt === undefined ? file : clip)?.findings[findingAt];
  if (!finding || !canBeIntended(finding, ground.rules)) throw outOfDate('That finding');
  const findings = withSymptoms(finding, clip?.findings ?? findingsOf(file));
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const owner = clip?.name ?? file.path;
  if (way === 'baseline') {
    if (baseline === undefined)
      throw new MotionQcError('USAGE', 'The studio was started with --no-baseline.', 'Declare it in the config.');
    const edit = new Baseline(platform, baseline, true).accepting(file, findings);
    return { summary: `Accepted ${listed(rules)} in ${owner}`, edit };
  }
  const fact = way === 'fact' && clip && factBehind(finding);
  const settings = fact ? fact.settings : { rules: Object.fromEntries(rules.map((rule) => [rule, 'info'])) };
  return {
    summary: fact
      ? factSummary(owner, ...(Object.entries(settings)[0] as [string, string]))
      : `Made ${listed(rules)} a note in ${owner}`,
    edit: withOverride(ground, clip?.name, settings),
  };
}

const factSummary = (owner: string, setting: string, value: FactValue): string =>
  `Declared the ${setting} of ${owner}: ${[value].flat().join(', ') || 'none'}`;

/** Only what the profile reports can be declared, and no path but the one that it found. */
function state(ground: Ground, clipAt: number | undefined, setting: string, value: FactValue): Declared {
  const { file, place } = ground;
  const clip = FILE_SETTINGS.includes(setting) ? undefined : file.clips[clipAt ?? -1];
  const fact = Object.values((clip ?? file).inferences).find((own) => own.setting === setting);
  if (!fact) throw outOfDate(`The fact "${setting}"`);
  const allowed = setting === 'mesh' ? [fact.value] : factChoices()[setting];
  if (allowed && !allowed.includes(value as string))
    throw new MotionQcError('USAGE', `The ${setting} cannot be "${value}".`, `Choose ${allowed.join(', ')}.`);
  const edit = withOverride(ground, clip?.name, settingsOfFact(setting, value, place));
  return { summary: factSummary(clip?.name ?? file.path, setting, value), edit };
}

function allowLoss(ground: Ground, accept: string): Declared {
  const loss = ground.against?.findings.find((own) => own.accept === accept && own.severity !== 'info');
  if (!loss) throw outOfDate('That loss');
  const { text } = openConfig(ground);
  text.append(['accepted'], accept);
  return { summary: `Accepted ${loss.code} in ${ground.file.path}`, edit: text.edit };
}

export function declare(ground: Ground, declaration: Declaration): Declared {
  if ('accept' in declaration) return allowLoss(ground, declaration.accept);
  if ('setting' in declaration) return state(ground, declaration.clip, declaration.setting, declaration.value);
  return intend(ground, declaration.clip, declaration.finding, declaration.way);
}
