import { highest } from '../base/series.js';
import type { FileReport, Finding } from '../gate/report.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { signalsOf } from '../measure/signals.js';
import { nodeNamed } from '../motion/model.js';
import { footTracksOf } from '../profile/contacts.js';
import { isMajor } from '../profile/significance.js';
import type { CloseUp, Marker } from './plan.js';

/** One column of a sheet. */
export interface Shot {
  frame: number;
  /** Why it was chosen. */
  label: string;
  marker?: Marker;
  closeUp?: CloseUp;
}

const COLUMNS = 6;
/** Faults that show only against the frame before. */
const SUDDEN = ['pose-pop', 'heading-jump', 'quaternion-flip'];

export function markerOf({ character }: SampledClip, { joint, position, severity }: Finding): Marker {
  const { rig } = character.model;
  return { node: rig.sourceIndices[nodeNamed(rig, joint)] ?? -1, position, severity };
}

/** A clip's findings, then those of its file whose place is in it. */
export function findingsShownIn({ clips, findings }: FileReport, index: number): Finding[] {
  const own = clips[index];
  return [...own.findings, ...findings.filter((finding) => finding.position && finding.clips?.[0] === own.name)];
}

/** The errors and warnings that are on one of the clip's frames. */
export function locatedIn(clip: SampledClip, findings: Finding[]): (Finding & { frame: number })[] {
  return findings.flatMap(({ frame, ...finding }) =>
    frame === undefined || frame < 0 || frame >= clip.frames || finding.severity === 'info'
      ? []
      : [{ ...finding, frame }],
  );
}

/** The frames most likely to show a fault: both ends, each finding, foot contacts and extremes, then the widest gaps. */
export function chooseShots(clip: SampledClip, findings: Finding[]): Shot[] {
  const last = clip.frames - 1;
  const shots = new Map<number, Shot>([
    [last, { frame: last, label: 'last' }],
    [0, { frame: 0, label: 'first' }],
  ]);
  const located = locatedIn(clip, findings);
  for (const finding of located) {
    const { frame, rule, causedBy } = finding;
    const room = causedBy && causedBy !== rule ? COLUMNS : COLUMNS + 2;
    if (shots.get(frame)?.marker || (shots.size >= room && !shots.has(frame))) continue;
    shots.set(frame, { frame, label: rule, marker: markerOf(clip, finding) });
  }
  const add = (frame: number | undefined, label: string, apart = last / (2.5 * COLUMNS)): void => {
    if (frame === undefined || frame < 0 || frame > last || shots.size >= COLUMNS) return;
    if ([...shots.keys()].every((taken) => Math.abs(taken - frame) > apart)) shots.set(frame, { frame, label });
  };
  for (const { frame, rule, severity } of located) {
    if (severity !== 'error') continue;
    if (SUDDEN.includes(rule)) add(frame - clip.stride, 'before', 0);
    if (rule === 'rest-pose-frame') add(frame === 0 ? 1 : frame - 1, 'beside it', 0);
  }
  const { heights } = lowestOf(clip);
  const signals = signalsOf(clip).filter(isMajor);
  const candidates = Array.from({ length: Math.min(clip.frames, 60) }, (_, at) =>
    Math.floor((at * clip.frames) / Math.min(clip.frames, 60)),
  );
  add(
    highest(candidates, (frame) => signals.reduce((sum, signal) => sum + signal.distance(0, frame), 0)),
    'extreme',
  );
  for (const { contacts } of footTracksOf(clip).slice(0, 2)) add(contacts.find(([from]) => from > 0)?.[0], 'contact');
  const [low, high] = [-1, 1].map((sign) => highest(heights.keys(), (frame) => sign * heights[frame]) ?? 0);
  if (heights[high] - heights[low] > 1e-3) {
    add(low, 'lowest');
    add(high, 'highest');
  }
  while (shots.size < Math.min(COLUMNS, clip.frames)) {
    const taken = [...shots.keys()].sort((a, b) => a - b);
    const widest = highest(taken.slice(1).keys(), (at) => taken[at + 1] - taken[at]) ?? 0;
    add((taken[widest] + taken[widest + 1]) >> 1, '', 0);
  }
  return [...shots.values()].sort((a, b) => a.frame - b.frame);
}
