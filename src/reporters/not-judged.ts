import { count, listed } from '../core/base/text.js';
import type { Judged } from '../core/gate/occurrences.js';
import type { ClipReport } from '../core/gate/report.js';

// A check is one rule on one clip or file. One that could not run must never look like one that passed. A rule that has
// no bearing there, such as the seam of a clip that is no loop, leaves nothing unseen and is not counted.

/** How a rule says that it has nothing to hold a file to until the team declares something. */
const NOT_SET_UP = /^no .+ (was|were|is|are) (declared|given|required)$/;

export interface Reason {
  reason: string;
  rules: string[];
  checks: number;
  /** Where it holds: a file's path, then a clip's name. */
  places: string[];
}

export interface NotJudged {
  checks: number;
  /** A reason that silences more rules comes first, since it leaves more of a clip unseen. */
  reasons: Reason[];
  /** Rules that wait for a setting. They are not counted. */
  notSetUp: string[];
}

type Subject = { place: string; skipped: ClipReport['skipped'] };

export function groupSkips(subjects: Subject[]): NotJudged {
  const groups = new Map<string, { rules: Set<string>; places: Set<string>; checks: number }>();
  const notSetUp = new Set<string>();
  for (const { place, skipped } of subjects) {
    for (const { rule, reason, inapplicable } of skipped) {
      if (NOT_SET_UP.test(reason)) {
        notSetUp.add(rule);
        continue;
      }
      if (inapplicable) continue;
      const group = groups.get(reason) ?? { rules: new Set(), places: new Set(), checks: 0 };
      group.rules.add(rule);
      group.places.add(place);
      group.checks++;
      groups.set(reason, group);
    }
  }
  const reasons = [...groups]
    .map(([reason, { rules, places, checks }]) => ({ reason, checks, rules: [...rules], places: [...places] }))
    .sort((a, b) => b.rules.length - a.rules.length || b.checks - a.checks);
  return { checks: checksIn(reasons), reasons, notSetUp: [...notSetUp] };
}

export function notJudged(files: Judged[]): NotJudged {
  return groupSkips(
    files.flatMap(({ path, set, skipped, clips }) => [
      { place: set ?? path, skipped },
      ...clips.map((clip) => ({
        place: set === undefined ? `${path}, ${clip.name}` : clip.name,
        skipped: clip.skipped,
      })),
    ]),
  );
}

function checksIn(reasons: Reason[]): number {
  return reasons.reduce((sum, { checks }) => sum + checks, 0);
}

export function notJudgedHeading({ checks }: NotJudged): string {
  return `${count(checks, 'check was', 'checks were')} not judged`;
}

/** A line of plain, unescaped text for each of the first `most` reasons, and one for the rest. */
export function reasonLines({ reasons }: NotJudged, most = Infinity): string[] {
  const shown = reasons.length > most ? reasons.slice(0, most - 1) : reasons;
  const rest = reasons.slice(shown.length);
  return [
    ...shown.map(({ reason, rules, checks, places }) => {
      const place = places.length === 1 && places[0] ? `; in ${places[0]}` : '';
      return `${checks} because ${reason} (${listed(rules, 4)}${place})`;
    }),
    ...(rest.length > 0 ? [`${checksIn(rest)} for ${count(rest.length, 'other reason')}, which the report lists`] : []),
  ];
}

export function notSetUpLines({ notSetUp }: NotJudged): string[] {
  return notSetUp.length > 0 ? [`Not set up: ${notSetUp.join(', ')}`] : [];
}

/** All of it in one sentence, for formats that have a single message; undefined if every check ran. */
export function notJudgedSentence(summary: NotJudged, most?: number): string | undefined {
  return summary.checks > 0 ? `${notJudgedHeading(summary)}: ${reasonLines(summary, most).join('; ')}.` : undefined;
}
