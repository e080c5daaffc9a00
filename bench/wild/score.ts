import type { FileReport, Finding } from '../../src/index.js';
import { rightSubjects } from './bodies.js';
import { type Label, type LabelledFile, WHOLE_FILE } from './lists.js';

export type Alarm = Pick<Finding, 'rule' | 'severity' | 'message' | 'clips'> & { clip: string };
export type Score = ReturnType<typeof score>;

/** A blocked file takes the first of these that any of its errors has. */
const MERITS = ['deserved', 'unclear', 'unlabelled', 'false'] as const;
export type Merit = (typeof MERITS)[number];

const isReal = ({ label }: Label) => label === 'real fault' || label === 'actionable' || label === 'missed fault';

/** Every finding of a file. One that cannot be read has an error whose rule is the error's code. */
function alarmsOf({ error, findings, clips }: FileReport): Alarm[] {
  return [
    ...(error ? [{ rule: error.code, severity: 'error' as const, message: error.message, clip: WHOLE_FILE }] : []),
    ...findings.map((finding) => ({ ...finding, clip: WHOLE_FILE })),
    ...clips.flatMap(({ name, findings }) => findings.map((finding) => ({ ...finding, clip: name }))),
  ];
}

/** A finding may have moved between the file and its clips, but not from one clip to another. */
function matches(label: Label, alarm: Alarm): boolean {
  if (label.rule !== alarm.rule) return false;
  if (label.clip === alarm.clip || label.clip === WHOLE_FILE) return true;
  return alarm.clip === WHOLE_FILE && (alarm.clips?.includes(label.clip) ?? true);
}

/** Labels on the finding's own place go before those that it has moved from. */
function labelsOn(alarm: Alarm, labels: Label[]): Label[] {
  const matching = labels.filter((label) => matches(label, alarm));
  const exact = matching.filter(({ clip }) => clip === alarm.clip);
  return exact.length > 0 ? exact : matching;
}

function meritOf(labels: Label[]): Merit {
  if (labels.length === 0) return 'unlabelled';
  if (labels.some((own) => isReal(own) && own['raised as'] !== 'warning')) return 'deserved';
  // That a warning was right does not show that it should block.
  return labels.some((own) => isReal(own) || own.label === 'unclear') ? 'unclear' : 'false';
}

function scoreFile({ file, body, labels }: LabelledFile, report: FileReport) {
  const alarms = alarmsOf(report).map((alarm) => ({ ...alarm, file, labels: labelsOn(alarm, labels) }));
  const errors = alarms
    .filter(({ severity }) => severity === 'error')
    .map((alarm) => ({ ...alarm, merit: meritOf(alarm.labels) }));
  const subject = report.inferences.subject ?? report.inferences.body;
  const read = String(subject?.value ?? 'nothing');
  return {
    file,
    clips: report.clips,
    errors,
    merit: MERITS.find((merit) => errors.some((error) => error.merit === merit)),
    warnings: alarms.filter(({ severity }) => severity === 'warning'),
    faults: labels.filter(isReal).map((label) => {
      // A missed fault may name no rule. It is then shown with all that is said of its clip, and not counted.
      const found = alarms.filter((alarm) => matches({ ...label, rule: label.rule || alarm.rule }, alarm));
      const isBlocking = found.some(({ severity }) => severity === 'error');
      return { ...label, file, found, isBlocking, isReported: found.some(({ severity }) => severity !== 'info') };
    }),
    bodies: body
      ? [{ file, body, read, evidence: subject?.evidence, isKnown: rightSubjects(body).includes(read) }]
      : [],
  };
}

/** Sets a report's files against their labels. The report may have been made from any working folder. */
export function score(files: LabelledFile[], reports: FileReport[]) {
  const scored = files.map((own) => {
    const report = reports.find(({ path }) => `/${path}`.endsWith(`/${own.file}`));
    if (!report) throw new Error(`The report does not hold ${own.file}.`);
    return scoreFile(own, report);
  });
  const clips = scored.flatMap((own) => own.clips);
  const warnings = scored.flatMap((own) => own.warnings);
  const faults = scored.flatMap((own) => own.faults);
  const bodies = scored.flatMap((own) => own.bodies);
  const blocked = scored.filter(({ merit }) => merit);
  const real = faults.filter(({ label }) => label !== 'missed fault');
  const realErrors = real.filter((own) => own['raised as'] === 'error');
  const missed = faults.filter(({ label }) => label === 'missed fault');
  // Each label counts once, in however many clips its warning now stands.
  const labelledWarnings = [...new Set(warnings.flatMap(({ labels }) => labels))];

  const share = <Item>(items: Item[], isCounted: (item: Item) => unknown) => [
    items.filter(isCounted).length,
    items.length,
  ];
  return {
    /** Each is a part and its whole. */
    shares: {
      'Files blocked': [blocked.length, scored.length],
      'Clips blocked': share(clips, ({ verdict }) => verdict === 'fail'),
      'Files falsely blocked': share(scored, ({ merit }) => merit === 'false'),
      'Files blocked falsely, unclearly or with no label': share(scored, ({ merit }) => merit && merit !== 'deserved'),
      'Blocked files that deserve it': share(blocked, ({ merit }) => merit === 'deserved'),
      'Blocked files that are unclear': share(blocked, ({ merit }) => merit === 'unclear'),
      'Blocked files that await a label': share(blocked, ({ merit }) => merit === 'unlabelled'),
      'Real faults still reported': share(real, ({ isReported }) => isReported),
      'Real errors still blocking': share(realErrors, ({ isBlocking }) => isBlocking),
      'Missed faults now reported, of those that name a rule': share(
        missed.filter(({ rule }) => rule),
        ({ isReported }) => isReported,
      ),
      'Warnings that have a label': share(warnings, ({ labels }) => labels.length),
      'Labelled warnings worth acting on': share(labelledWarnings, isReal),
      'Bodies known': share(bodies, ({ isKnown }) => isKnown),
    },
    warningsPerClip: [warnings.length, clips.length],
    blocked,
    warnings,
    lost: real.filter(({ isReported }) => !isReported),
    lowered: realErrors.filter(({ isReported, isBlocking }) => isReported && !isBlocking),
    missed,
    misread: bodies.filter(({ isKnown }) => !isKnown),
  };
}
