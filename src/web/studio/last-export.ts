import { count } from '../../core/base/text.js';
import { judgedIn, problems } from '../../core/gate/occurrences.js';
import type { ClipReport, FileReport, Finding } from '../../core/gate/report.js';
import { type Cause, causesIn } from '../../reporters/causes.js';
import type { Export } from '../../reporters/studio-state.js';
import { clipTargets, hashOf } from '../report/address.js';
import { changeLine, changeLines } from '../report/changes.js';
import { badge, type Child, h } from '../report/dom.js';
import type { Entry } from '../report/entries.js';
import { findingList } from '../report/findings.js';
import type { Source } from '../report/source.js';
import { intendedAction } from './intended.js';

// What `check --against` says of each file's last export, against the export before.

const MOST_LISTED = 6;

const clock = (time: number): string => new Date(time).toLocaleTimeString();
const note = (text: string): HTMLElement => h('li', { class: 'muted' }, text);

/** What the change itself lost or spoiled. The file as it stands has no such finding, so only this panel can tell. */
const lossesOf = ({ against }: Export): Finding[] =>
  against?.findings.filter(({ accept, severity }) => accept && severity !== 'info') ?? [];

function faultLine(tone: string, label: string, faults: Child[]): Child {
  const rest = faults.length - MOST_LISTED;
  const shown = faults.slice(0, MOST_LISTED).map((fault, at) => [at > 0 && ', ', fault]);
  return faults.length > 0 && changeLine(tone, label, shown, rest > 0 && ` and ${rest} more`);
}

/** The errors and warnings that are new or worse; of a new file, all. Each leads to its clip. */
function broughtLines(file: FileReport, isNew: boolean): Child {
  const targets = clipTargets(file.clips);
  const named = ({ clip, finding: { rule } }: Cause): Child => {
    const target = targets[file.clips.indexOf(clip as ClipReport)];
    return clip
      ? h('a', { href: hashOf({ file: file.path, ...target, finding: rule }) }, `${rule} in ${clip.name}`)
      : rule;
  };
  const causes = causesIn(judgedIn({ files: [file] })).filter(({ finding }) => !finding.accept);
  return ['new', 'worse'].map((status) => {
    const own = causes.filter(({ finding }) => (finding.status ?? 'new') === status);
    const tone = own.some(({ finding }) => finding.severity === 'error') ? 'error' : 'warning';
    return faultLine(tone, isNew ? 'found' : status, own.map(named));
  });
}

/** With `only`, of the motion just that clip's is told. */
function comparedLines(against: FileReport, file: FileReport, only?: number): Child {
  const mended = (against.mended ?? []).map(({ rule, clip }) => (clip === undefined ? rule : `${rule} in ${clip}`));
  const moved = changeLines(against, only);
  const rest = moved.length - MOST_LISTED;
  const old =
    against.verdict === 'pass' ? problems({ files: [file] }).filter(({ finding }) => finding.severity === 'error') : [];
  return [
    broughtLines(against, false),
    faultLine('pass', 'mended', [...new Set(mended)]),
    moved.slice(0, MOST_LISTED),
    rest > 0 && note(`And ${rest} more, which are listed under the file.`),
    against.changes && moved.length === 0 && note(`No motion changed${only === undefined ? '' : ' in this clip'}.`),
    old.length > 0 && note(`It still fails, for ${count(old.length, 'error')} that the export before had too.`),
    against.warnings.flatMap(({ code, message }) => (code === 'NOT_COMPARED' ? note(message) : [])),
  ];
}

/** A change that brings nothing new is no pass while the file fails. */
function outcomeOf({ against, isNew }: Export, file: FileReport): HTMLElement | false {
  if (file.error || isNew) return badge(file.verdict);
  if (!against) return false;
  if (against.verdict === 'fail') return badge('fail', 'broke something');
  if (problems({ files: [against] }).length > 0) return badge('warning', 'new warnings');
  return badge(file.verdict === 'pass' ? 'pass' : 'muted', 'nothing broke');
}

function panel(source: Source, told: Export, file: FileReport, only?: number): HTMLElement {
  const { time = 0, savedAgain, isNew, isComparing, against, notCompared } = told;
  const losses = lossesOf(told);
  const actionsFor = (loss: Finding): Child => {
    const actions = intendedAction(source, loss, file);
    return actions.length > 0 && h('div', { class: 'actions' }, actions);
  };
  const hasLost = losses.some(({ severity }) => severity === 'error');
  return h(
    'section',
    { class: `news export ${hasLost ? 'lost' : ''}`, 'aria-label': `The last export of ${file.path}` },
    h(
      'p',
      { class: 'heading' },
      h('b', {}, isNew ? 'New file' : 'Last export'),
      outcomeOf(told, file),
      only === undefined && h('span', {}, file.path),
      h('span', { class: 'muted' }, clock(time)),
    ),
    losses.length > 0 && findingList(losses, { actionsFor }),
    h(
      'ul',
      { class: 'changes' },
      file.error ? note(`It could not be read. ${file.error.message}`) : isNew && broughtLines(file, true),
      isComparing && note('Comparing it with the export before…'),
      against && comparedLines(against, file, only),
      notCompared && note(`It could not be compared with the export before. ${notCompared}`),
      savedAgain !== undefined && note(`Saved again at ${clock(savedAgain)}, with the very same content.`),
    ),
  );
}

/** For the top of the list: the newest export, any other that lost something, and the rest folded. */
export function lastExports(source: Source): Child {
  const { report, exports } = source;
  const files = new Map(report.files.map((file) => [file.path, file]));
  const news = exports.filter(({ time }) => time !== undefined);
  const open = news.filter((told, at) => at === 0 || lossesOf(told).length > 0);
  const rest = news.filter((told) => !open.includes(told));
  const panelOf = (told: Export): HTMLElement => panel(source, told, files.get(told.path) as FileReport);
  return [
    open.map(panelOf),
    rest.length > 0 &&
      h(
        'details',
        { class: 'aside', 'data-key': 'earlier-exports' },
        h('summary', {}, `The last exports of ${count(rest.length, 'other file')}`),
        rest.map(panelOf),
      ),
  ];
}

/** Beside a clip. Undefined if its file has been exported only once. */
export function lastExportOf(source: Source, { file, index }: Entry): HTMLElement | undefined {
  const told = source.exports.find(({ path, isNew }) => path === file.path && !isNew);
  return told && panel(source, told, file, index);
}
