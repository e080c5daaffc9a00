import { highest } from '../base/series.js';
import { rounded } from '../base/text.js';
import type { Clip } from '../formats/clip.js';
import type { JudgedSet } from '../gate/judge-states.js';
import { placeInSet } from '../gate/occurrences.js';
import type { SetFindingReport } from '../gate/report.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { floorOf } from '../profile/floor.js';
import { BLEND_FRAMES, bakeBlend, bakeFade, LEAD } from '../states/bake.js';
import { GAME_RATE, type Moment } from '../states/crossfade.js';
import { type Member, whyUnplayable } from '../states/open-set.js';
import { playbacksOf } from '../states/playback.js';
import type { Captions } from './captions.js';
import { frameClip, skeletonViewOf } from './framing.js';
import { columnsOf, type Sheet, TILE, twoViews } from './sheets.js';
import { markerOf } from './shots.js';
import { viewLabels } from './views.js';

/** For one set. Its findings come worst first. */
const MOST_SHEETS = 24;
const COLUMNS = 6;
const MOST_ROWS = 5;

export interface SetSheet {
  sheet: Sheet;
  /** What it shows: the index of one of the set's findings, or of a state. */
  of: { finding: number } | { state: number };
}

/** Gives a clip its place in the model that is drawn. */
type AddClip = (keys: Clip) => number;

function captionsFor(findings: SetFindingReport[]): Captions {
  const fails = findings.some(({ severity }) => severity === 'error');
  return {
    badge: fails ? { text: 'FAIL', tone: 'error' } : { text: 'PASS', tone: 'pass' },
    notes: findings.flatMap(({ rule, message, hint, severity }) => [
      { text: `${rule}: ${message}`, tone: severity },
      { text: hint, tone: 'muted' as const },
    ]),
  };
}

/** A baked clip stands where its members do. */
function sampled({ clip }: Member, keys: Clip): SampledClip {
  return new SampledClip(clip.character, keys, { floor: floorOf(clip).value, travel: 'in-place' });
}

/** Frames from the start of a fade to its end, with its worst among them. */
function fadeSheet(finding: SetFindingReport, moment: Moment, time: number, add: AddClip): Omit<Sheet, 'title'> {
  const { clip: keys, weights } = bakeFade(moment);
  const clip = sampled(moment.from.member, keys);
  const steps = weights.length - 1 - 2 * LEAD;
  const worst = LEAD + Math.min(Math.max(Math.round(time * GAME_RATE), 1), steps);
  // Evenly over the fade's own frames; or, if it has too few to fill the columns, over the lead on each side too.
  const through = Array.from(
    { length: COLUMNS },
    (_, at) => (steps < 4 ? at * (weights.length - 1) : LEAD * (COLUMNS - 1) + at * steps) / (COLUMNS - 1),
  ).map(Math.round);
  const replaced = highest(through, (frame) => -Math.abs(frame - worst));
  const frames = [...new Set(through.map((frame) => (frame === replaced ? worst : frame)))];
  const { shots, columns } = columnsOf(
    clip,
    frames.map((frame) => ({
      frame,
      label: frame === worst ? (finding.code ?? '') : '',
      marker: frame === worst ? markerOf(clip, finding) : undefined,
    })),
  );
  const share = (weight: number): string =>
    weight === 0 ? `${finding.from}` : weight === 1 ? `${finding.to}` : `${Math.round(100 * weight)}% ${finding.to}`;
  const [from, to] = [moment.from, moment.to].map(({ member }) => member.stored.label);
  return {
    plan: twoViews(shots, frameClip(clip, frames), [
      { model: 0, clip: add(keys), skeleton: skeletonViewOf(clip.character) },
    ]),
    ...captionsFor([finding]),
    subtitle: `${from} to ${to} · ${moment.seconds > 0 ? `${rounded(moment.seconds)} s fade` : 'cut'}`,
    columns: columns.map((column, at) => ({ ...column, heading: share(weights[frames[at]]) })),
    rows: viewLabels(clip),
  };
}

/** A row for each member on the same phases, from the side, and one for an even mix of the last two shown. */
function blendSheet(members: Member[], findings: SetFindingReport[], add: AddClip): Omit<Sheet, 'title'> {
  const playbacks = members.slice(0, MOST_ROWS - 1).map((member) => playbacksOf(member)[0]);
  const rows = [...playbacks.map((own) => [own]), playbacks.slice(-2)];
  const baked = rows.map((row) => sampled(row[0].member, bakeBlend(row)));
  const frames = Array.from({ length: COLUMNS }, (_, at) => (at * BLEND_FRAMES) / COLUMNS);
  const framings = baked.map((clip) => frameClip(clip, frames));
  const framing = highest(framings, ({ halfWidths }) => halfWidths[1]) ?? framings[0];
  const { shots, columns } = columnsOf(
    baked[0],
    frames.map((frame) => ({ frame, label: '' })),
  );
  const skeleton = skeletonViewOf(baked[0].character);
  const top = Math.max(...framings.map((own) => own.top));
  return {
    plan: {
      tile: TILE,
      shots,
      strips: baked.map(({ motion }) => ({
        view: 'side',
        framing: { ...framing, top },
        shown: [{ model: 0, clip: add(motion.clip), skeleton }],
      })),
    },
    ...captionsFor(findings),
    subtitle: 'each member on the same phase, and then an even mix',
    columns: columns.map((column, at) => ({ ...column, heading: `phase ${Math.round((100 * at) / COLUMNS)}%` })),
    rows: rows.map((row) => row.map(({ member }) => member.stored.label).join(' + ')),
  };
}

/** A sheet for each transition and blend that has an error or a warning, and then for each other blend. */
export function planSetSheets({ set, report, found }: JudgedSet, add: AddClip): SetSheet[] {
  const titled = (place: string | undefined, sheet: Omit<Sheet, 'title'>): Sheet => ({
    ...sheet,
    title: `${report.name}: ${place}`,
  });
  const ofFindings = report.findings.flatMap((finding, at) => {
    const { shown } = found.get(finding) ?? {};
    if (!shown || finding.severity === 'info') return [];
    const plan = () =>
      'mixed' in shown ? blendSheet(shown.mixed, [finding], add) : fadeSheet(finding, shown.moment, shown.time, add);
    return (): SetSheet => ({ of: { finding: at }, sheet: titled(placeInSet(finding), plan()) });
  });
  const ofBlends = [...set.states.values()].flatMap((state, at) => {
    const own = report.findings.filter((finding) => placeInSet(finding) === state.name && finding.severity !== 'info');
    if (state.members.length < 2 || whyUnplayable(state) || own.some((finding) => found.get(finding)?.shown)) return [];
    return (): SetSheet => ({ of: { state: at }, sheet: titled(state.name, blendSheet(state.members, own, add)) });
  });
  return [...ofFindings, ...ofBlends].slice(0, MOST_SHEETS).map((plan) => plan());
}
