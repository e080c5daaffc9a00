import { resolve } from 'pathe';
import { displayPath } from '../base/paths.js';
import { tidy } from '../base/series.js';
import { sourceFrameIfOther } from '../base/shown-frame.js';
import { activeRules } from '../config/active-rules.js';
import { isClipRule } from '../config/rules.js';
import { layersFor, mergeLayers } from '../config/settings.js';
import { numberingOf } from '../edit/numbering.js';
import { clipContext } from '../rules/api/expose.js';
import type { RuleFinding } from '../rules/api/finding.js';
import { bySeverity } from '../rules/api/finding.js';
import type { SetPlace, StateFinding } from '../rules/api/state-rule.js';
import { lengthOf } from '../states/clock.js';
import { type Member, type OpenState, storedFrame, whyUnplayable } from '../states/open-set.js';
import type { StateSet, Transition } from '../states/state-set.js';
import { asPlayed } from './engine-waivers.js';
import { toFinding, toSkip } from './findings.js';
import { ruleFailure } from './judge.js';
import type { OpenFile } from './open.js';
import { type OpenedSet, openSet } from './open-set.js';
import { applyPolicy, worstOf } from './policy.js';
import type { Project } from './project.js';
import type { SetFindingReport, SetReport } from './report.js';
import { declaredSets } from './set-files.js';
import { settleSet } from './verdict.js';

export interface JudgedSet extends OpenedSet {
  report: SetReport;
  /** What each of the report's findings was made from. */
  found: Map<SetFindingReport, StateFinding>;
}

function describeState(state: OpenState): SetReport['states'][number] {
  const { name, definition, members, obstacles } = state;
  const described = definition.members.map((use) => {
    const member = members.find((own) => own.use === use);
    const obstacle = obstacles.find((own) => own.use === use);
    const stored = member?.stored ?? (obstacle && 'stored' in obstacle ? obstacle.stored : undefined);
    const { at, range, speed = 1, loop = member?.clock.loop, unknown } = use;
    return { clip: stored?.keys.name ?? use.clip, file: stored?.path, at, range, loop, speed, unknown };
  });
  return {
    name,
    verdict: 'pass',
    clips: described.map(({ clip }) => clip),
    loop:
      described.length > 0 && described.every(({ loop }) => loop === described[0].loop) ? described[0].loop : undefined,
    members: described,
    unknown: whyUnplayable(state),
  };
}

function describeTransition(
  { from, to, exit, crossfade, isShare, isWildcard, unknown }: Transition,
  { set }: OpenedSet,
): SetReport['transitions'][number] {
  const source = set.states.get(from)?.members[0];
  const ends = [from, to].map((name) => set.states.get(name));
  const seconds = isShare ? source && crossfade * lengthOf(source.clock) : crossfade;
  return {
    from,
    to,
    verdict: 'pass',
    exit: typeof exit === 'number' ? tidy(exit) : exit,
    crossfade: tidy(seconds),
    wildcard: isWildcard || undefined,
    unknown: unknown ?? ends.map((end) => end && whyUnplayable(end)).find(Boolean),
  };
}

/** A set as it resolves, before any rule has run. */
export function describeSet({ config }: Project, opened: OpenedSet): SetReport {
  const { definition, states, character } = opened.set;
  const shown = (path: string): string => displayPath(config.cwd, path);
  return {
    name: definition.name,
    verdict: 'pass',
    source: shown(definition.source),
    engine: definition.engine,
    character: character?.path,
    default: definition.default,
    states: [...states.values()].map(describeState),
    transitions: definition.transitions.map((transition) => describeTransition(transition, opened)),
    findings: [],
    skipped: [],
    unknown: (definition.unread ?? []).map((own) => ({ ...own, file: shown(own.file) })),
  };
}

const placeOf = ({ state, transition }: SetPlace) => ({ state, from: transition?.from, to: transition?.to });

/** Runs the rules about state sets, under the settings of the set's character. */
export async function judgeStateSet(project: Project, definition: StateSet, given?: OpenFile[]): Promise<JudgedSet> {
  const opened = await openSet(project, definition, given);
  const { set, body, settingsOf } = opened;
  const report = describeSet(project, opened);
  const judge = (id: string, { clip, stored }: Member): RuleFinding[] =>
    activeRules(
      project.rules.filter((rule) => rule.id === id),
      settingsOf(stored),
    ).flatMap(({ rule, options, forced }) => {
      const result = isClipRule(rule) ? rule.check(clipContext(clip, options)) : [];
      return ('skipped' in result ? [] : worstOf(asPlayed(result, clip, rule), clip))
        .filter(({ severity }) => severity !== 'info')
        .map((own) => ({ ...own, severity: forced ?? own.severity }));
    });
  const found: JudgedSet['found'] = new Map();
  const indices = new Map(definition.transitions.map((transition, at) => [transition, at]));
  const settings = mergeLayers(body?.layers ?? layersFor(project.config, definition.files[0] ?? definition.source));
  for (const { rule, options, forced } of activeRules(project.rules, settings)) {
    if (rule.scope !== 'states') continue;
    try {
      for (const own of rule.check({ set, options, judge })) {
        if ('skipped' in own) {
          report.skipped.push({ ...toSkip(rule.id, own), ...placeOf(own) });
          const unplayed = own.transition && report.transitions[indices.get(own.transition) ?? -1];
          if (unplayed && !own.inapplicable) unplayed.unknown ??= own.skipped;
          continue;
        }
        const { member, property, transition, alsoIn = [] } = own;
        const frame = member && own.frame !== undefined ? storedFrame(member, own.frame) : undefined;
        const transitions =
          transition && [...new Set([transition, ...alsoIn])].flatMap((each) => indices.get(each) ?? []);
        const sourceFrame = member && sourceFrameIfOther(frame, numberingOf(member.clip, member.stored.keys));
        const about = { sourceFrame, property, clip: member?.stored.keys.name, file: member?.stored.path, transitions };
        found.set({ ...toFinding(rule.id, applyPolicy({ ...own, frame }), forced), ...placeOf(own), ...about }, own);
      }
    } catch (error) {
      throw ruleFailure(rule, `the state set "${definition.name}"`, error);
    }
  }
  report.findings = [...found.keys()].sort(bySeverity);
  settleSet(report);
  return { ...opened, report, found };
}

/** Judges the sets that take in any of these files, which stand in for what is at their paths: the config's and `more`. */
export async function judgeSetsWith(project: Project, given: OpenFile[], more: StateSet[] = []): Promise<SetReport[]> {
  const paths = given.map(({ asset }) => resolve(project.config.cwd, asset.path));
  const reports = [];
  for (const definition of [...declaredSets(project.platform, project.config, paths), ...more])
    if (definition.files.some((path) => paths.includes(path)))
      reports.push((await judgeStateSet(project, definition, given)).report);
  return reports;
}
