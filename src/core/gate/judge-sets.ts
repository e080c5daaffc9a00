import { count } from '../base/text.js';
import { type ActiveRule, activeRules } from '../config/active-rules.js';
import { layersFor, mergeLayers } from '../config/settings.js';
import { exposeFile } from '../rules/api/expose.js';
import type { RuleFile } from '../rules/api/subjects.js';
import { toFinding } from './findings.js';
import { type Outcome, ruleFailure } from './judge.js';
import { fileSubject } from './judge-file.js';
import { openFile } from './open.js';
import type { Project } from './project.js';

/** What the rules about sets say of each file, by its path. */
export type SetOutcomes = Map<string, Outcome>;

/** Runs each rule about sets on the files that share its options. A file that cannot be read fails by itself. */
export async function judgeSets(project: Project, paths: string[]): Promise<SetOutcomes> {
  const rules = project.rules.filter(({ scope }) => scope === 'set');
  const sets = new Map<string, ActiveRule & { files: RuleFile[] }>();
  for (const path of rules.length > 0 ? paths : []) {
    const active = activeRules(rules, mergeLayers(layersFor(project.config, path)));
    const opened = active.length > 0 ? await openFile(project, path).catch(() => undefined) : undefined;
    if (!opened) continue;
    const file = exposeFile(await fileSubject(project, opened), path);
    for (const own of active) {
      const key = JSON.stringify([own.rule.id, own.options]);
      const set = sets.get(key) ?? { ...own, files: [] };
      set.files.push(file);
      sets.set(key, set);
    }
  }
  const outcomes: SetOutcomes = new Map(paths.map((path) => [path, { findings: [], skipped: [] }]));
  for (const { rule, options, files } of sets.values()) {
    if (rule.scope !== 'set') continue;
    try {
      const result = await rule.check({ files, options });
      if ('skipped' in result)
        for (const { path } of files) outcomes.get(path)?.skipped.push({ rule: rule.id, reason: result.skipped });
      for (const found of 'skipped' in result ? [] : result) {
        if (!files.some(({ path }) => path === found.file)) throw new Error(`${found.file} is not in the set`);
        // Files may share a rule's options and not its severity.
        const [{ forced }] = activeRules([rule], mergeLayers(layersFor(project.config, found.file)));
        outcomes.get(found.file)?.findings.push(toFinding(rule.id, found, forced));
      }
    } catch (error) {
      throw ruleFailure(rule, count(files.length, 'file'), error);
    }
  }
  return outcomes;
}
