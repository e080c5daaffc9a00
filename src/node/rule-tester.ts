import { AssertionError } from 'node:assert';
import { readFile } from 'node:fs/promises';
import { inspect, isDeepStrictEqual } from 'node:util';
import type { MemoryFile } from '../core/base/memory-platform.js';
import { projectInMemory } from '../core/commands/check/check-bytes.js';
import { fixFile } from '../core/commands/fix/fix.js';
import { activeRules } from '../core/config/active-rules.js';
import { isClipRule } from '../core/config/rules.js';
import { layersFor, mergeLayers } from '../core/config/settings.js';
import { isModelName } from '../core/formats/read.js';
import { judgeFile } from '../core/gate/judge-file.js';
import { judgeSets } from '../core/gate/judge-sets.js';
import { judgeStateSet } from '../core/gate/judge-states.js';
import { type Judged, judgedIn, occurrences } from '../core/gate/occurrences.js';
import { openFile } from '../core/gate/open.js';
import type { Finding } from '../core/gate/report.js';
import { declaredSets } from '../core/gate/set-files.js';
import { addOutcome } from '../core/gate/verdict.js';
import type { AnyRuleDefinition } from '../core/rules/api/define.js';
import { forwardSlashes } from './platform.js';

/** A model's path, its bytes, or a file with the name that it goes by. */
type Input = string | Uint8Array | MemoryFile;
type Inputs = Input | Input[];

export interface RuleCase {
  name: string;
  /** The model, then any files that go with it. For a rule about sets, every model is judged. */
  input: Inputs | (() => Inputs | Promise<Inputs>);
  /** The rule's options. */
  options?: object;
  /** Other settings, as in motionqc.config.json. */
  config?: object;
}

/** A value, a pattern, a predicate, or a matcher such as `expect.closeTo(1)`. */
type Expected<Value> = Value | RegExp | ((actual: Value) => boolean) | { asymmetricMatch(actual: unknown): boolean };

export interface RuleTable {
  /** The rule must run on these, and find nothing. */
  valid?: RuleCase[];
  invalid?: (RuleCase & {
    /** All that the rule finds, in the report's order: each by the fields given. */
    findings: { [Field in keyof Finding]?: Expected<Finding[Field]> }[];
    /** Whether its repair leaves it nothing to find. */
    repaired?: boolean;
  })[];
  /** The rule must say that it did not judge these. */
  skipped?: (RuleCase & { reason: Expected<string> })[];
}

function matches(actual: unknown, expected: unknown): boolean {
  if (expected instanceof RegExp) return typeof actual === 'string' && expected.test(actual);
  if (typeof expected === 'function') return expected(actual);
  const matcher = Object(expected);
  return 'asymmetricMatch' in matcher ? matcher.asymmetricMatch(actual) : isDeepStrictEqual(actual, expected);
}

function insist(holds: boolean, what: string, expected: unknown, actual: unknown): void {
  const shown = (value: unknown): string => inspect(value, { depth: 4 });
  if (!holds) throw new AssertionError({ message: `${what}\nExpected: ${shown(expected)}\nActual: ${shown(actual)}` });
}

async function filesOf({ input }: RuleCase): Promise<MemoryFile[]> {
  const inputs = [typeof input === 'function' ? await input() : input].flat();
  return Promise.all(
    inputs.map(async (own, at) => {
      if (typeof own === 'string') return { name: forwardSlashes(own), bytes: await readFile(own) };
      return own instanceof Uint8Array ? { name: at === 0 ? 'model.glb' : `model-${at + 1}.glb`, bytes: own } : own;
    }),
  );
}

function outcomeOf(id: string, files: Judged[]): { findings: Finding[]; reasons: string[] } {
  const own = ({ rule }: { rule: string }): boolean => rule === id;
  const skipped = files.flatMap((file) => [...file.skipped, ...file.clips.flatMap((clip) => clip.skipped)]);
  return {
    findings: occurrences(files)
      .map(({ finding }) => finding)
      .filter(own),
    reasons: skipped.filter(own).map(({ reason }) => reason),
  };
}

/**
 * Registers a test for each case of a table, through any runner's `test` function. `rule` is from `defineRule`, or is a
 * built-in rule's id. Cases go through the gate itself, with the built-in rules on, as they would in a run.
 */
export function testRule(
  rule: AnyRuleDefinition | string,
  { valid = [], invalid = [], skipped = [] }: RuleTable,
  test: (name: string, run: () => Promise<void>) => unknown,
): void {
  const id = typeof rule === 'string' ? rule : rule.id;
  const run = async (item: RuleCase) => {
    const files = await filesOf(item);
    const rules = Object(item.config).rules ?? {};
    const config = { ...item.config, rules: { ...rules, [id]: item.options ?? rules[id] ?? {} } };
    const project = await projectInMemory(files, { config, plugins: typeof rule === 'string' ? [] : [rule] });
    const [known] = project.rules.filter((own) => own.id === id);
    const isSet = known.scope === 'set';
    const paths = files.map(({ name }) => name).filter((name, at) => at === 0 || (isSet && isModelName(name)));
    const fromSets = await judgeSets(project, paths);
    const reports = await Promise.all(paths.map(async (path) => judgeFile(project, await openFile(project, path))));
    for (const report of reports) addOutcome(report, fromSets.get(report.path));
    const declared = known.scope === 'states' ? declaredSets(project.platform, project.config) : [];
    const sets = await Promise.all(declared.map(async (set) => (await judgeStateSet(project, set)).report));
    const repair = async (): Promise<Finding[]> => {
      const fixed = await fixFile(project, { path: paths[0], only: [id] });
      return outcomeOf(id, judgedIn({ files: [fixed.report], sets: fixed.sets })).findings;
    };
    // A rule that is off, or has no clip to look at, finds nothing and gives no reason.
    const hasRun = reports.some(({ path, clips }) => {
      const subjects = isClipRule(known) ? clips.map(({ name }) => [name]) : [[]];
      const layers = layersFor(project.config, path);
      return subjects.some((names) => activeRules([known], mergeLayers(layers, names)).length > 0);
    });
    return {
      ...outcomeOf(id, judgedIn({ files: reports, sets })),
      hasRun: hasRun && (known.scope !== 'states' || sets.length > 0),
      repair,
    };
  };
  for (const item of valid) {
    test(`${id} passes ${item.name}`, async () => {
      const { findings, reasons, hasRun } = await run(item);
      insist(findings.length === 0, 'The rule found something.', [], findings);
      insist(reasons.length === 0, 'The rule did not run.', [], reasons);
      insist(hasRun, 'The rule did not run.', 'a rule that is on, and something for it to judge', 'none');
    });
  }
  for (const item of invalid) {
    test(`${id} reports ${item.name}`, async () => {
      insist(item.findings.length > 0, 'An invalid case must list its findings.', 'at least one', []);
      const { findings, repair } = await run(item);
      const fits = (found: Finding, at: number): boolean =>
        Object.entries(item.findings[at]).every(([field, expected]) =>
          matches(found[field as keyof Finding], expected),
        );
      insist(
        findings.length === item.findings.length && findings.every(fits),
        'The findings differ.',
        item.findings,
        findings,
      );
      if (item.repaired === undefined) return;
      const left = await repair();
      insist(
        (left.length === 0) === item.repaired,
        'The findings after the repair differ.',
        item.repaired ? [] : 'some',
        left,
      );
    });
  }
  for (const item of skipped) {
    test(`${id} does not judge ${item.name}`, async () => {
      const { reasons } = await run(item);
      insist(
        reasons.some((reason) => matches(reason, item.reason)),
        'The reasons differ.',
        item.reason,
        reasons,
      );
    });
  }
}
