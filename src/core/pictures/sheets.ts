import { count, rounded } from '../base/text.js';
import { numberOf } from '../edit/numbering.js';
import type { ClipReport, FileReport } from '../gate/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { type Captions, captionsOf, type Tone } from './captions.js';
import { chooseCloseUp } from './close-up.js';
import { frameClip, skeletonViewOf } from './framing.js';
import { type Framing, offItsFrame, type SheetPlan, type Strip } from './plan.js';
import { chooseShots, findingsShownIn, type Shot } from './shots.js';
import { viewLabels } from './views.js';

/** A sheet to be rendered and captioned. Plain data, made where the clip is measured. */
export interface Sheet extends Captions {
  plan: SheetPlan;
  title: string;
  subtitle: string;
  /** A column has `rows` of its own if it is seen from elsewhere. */
  columns: { heading: string; label: string; tone?: Tone; rows?: string[] }[];
  rows: string[];
}

/** A looping picture: the plan's shots are its frames. */
export interface Preview {
  plan: SheetPlan;
  /** Milliseconds a frame. */
  delay: number;
}

export const TILE: SheetPlan['tile'] = [216, 256];
const PREVIEW_FRAMES = 30;

export function columnsOf(clip: SampledClip, shots: Shot[]): Pick<Sheet, 'columns'> & Pick<SheetPlan, 'shots'> {
  const { times } = clip.motion.timeline;
  return {
    shots: shots.map(({ frame, marker, closeUp }) => ({ time: times[frame], marker, closeUp })),
    columns: shots.map(({ frame, label, marker, closeUp }) => ({
      heading: `f${numberOf(clip, frame)} · ${times[frame].toFixed(2)} s`,
      label,
      tone: marker?.severity,
      rows: closeUp && viewLabels(clip, closeUp.bearings),
    })),
  };
}

export function twoViews(shots: SheetPlan['shots'], framing: Framing, shown: Strip['shown']): SheetPlan {
  return { tile: TILE, shots, strips: (['quarter', 'side'] as const).map((view) => ({ view, framing, shown })) };
}

export function describeTiming({ frames, fps, motion }: SampledClip): string {
  return `${motion.clip.duration.toFixed(2)} s · ${rounded(fps)} fps · ${count(frames, 'frame')}`;
}

export function planSheet(clip: SampledClip, index: number, file: FileReport): Sheet {
  const report = file.clips[index];
  const findings = findingsShownIn(file, index);
  const chosen = chooseShots(clip, findings);
  const frames = chosen.map(({ frame }) => frame);
  const framing = frameClip(clip, frames, [...report.findings, ...file.findings]);
  const { shots, columns } = columnsOf(clip, [...chosen, ...chooseCloseUp(clip, findings, framing)]);
  const shown = [{ model: 0, clip: index, skeleton: skeletonViewOf(clip.character) }];
  const models = [clip.character.path, file.character ?? []].flat().map((path) => path.split('/').at(-1));
  const inferred = ['kind', 'support', 'travel'].flatMap((key) => report.inferences[key]?.value ?? []);
  return {
    plan: twoViews(shots, framing, shown),
    ...captionsOf(report, file),
    title: report.name,
    subtitle: [models.join(' on '), describeTiming(clip), ...inferred].join(' · '),
    columns,
    rows: viewLabels(clip),
  };
}

/** About two seconds round the worst finding, with every frame of a sudden fault kept. */
export function planPreview(clip: SampledClip, { plan }: Sheet, report: ClipReport): Preview {
  const focus = Math.min(report.findings[0]?.frame ?? 0, clip.frames - 1);
  const step = Math.min(2 * clip.stride, Math.ceil(clip.frames / PREVIEW_FRAMES));
  const around = Array.from({ length: 2 * PREVIEW_FRAMES }, (_, at) => focus + (at - PREVIEW_FRAMES) * step);
  const nearest = around
    .filter((frame) => frame >= 0 && frame < clip.frames)
    .sort((a, b) => Math.abs(a - focus) - Math.abs(b - focus));
  const frames = nearest.slice(0, PREVIEW_FRAMES).sort((a, b) => a - b);
  const { marker } = plan.shots.find(({ time }) => time === clip.motion.timeline.times[focus]) ?? {};
  return {
    delay: Math.max(Math.round((1000 * step) / clip.fps), 20),
    plan: {
      tile: [200, 200],
      strips: [{ ...plan.strips[0], framing: frameClip(clip, frames, report.findings) }],
      shots: frames.map((frame) => ({
        time: clip.motion.timeline.times[frame],
        marker: frame === focus ? marker : Math.abs(frame - focus) <= 2 * step ? offItsFrame(marker) : undefined,
      })),
    },
  };
}
