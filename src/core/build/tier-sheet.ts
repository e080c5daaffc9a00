import type { FileReport } from '../gate/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { type Caption, captionsOf } from '../pictures/captions.js';
import { frameClip, skeletonViewOf } from '../pictures/framing.js';
import { columnsOf, describeTiming, type Sheet, TILE } from '../pictures/sheets.js';
import { chooseShots } from '../pictures/shots.js';

/** One tier, playing the clip that a sheet is of. */
export interface TierView {
  name: string;
  /** Its costs, in words. */
  summary: string;
  clip: SampledClip;
  report: FileReport;
}

/** With more tiers than this, a sheet has room for one view of each. */
const MOST_WITH_SIDES = 2;

/** A row for each tier, on the same frames and through the same camera. `index` is the clip's, in every tier. */
export function planTierSheet(tiers: TierView[], index: number): Sheet {
  const [{ clip }] = tiers;
  const chosen = chooseShots(
    clip,
    tiers.flatMap(({ report }) => report.clips[index]?.findings ?? []),
  );
  const framing = frameClip(
    clip,
    chosen.map(({ frame }) => frame),
  );
  const { shots, columns } = columnsOf(clip, chosen);
  const views = tiers.length > MOST_WITH_SIDES ? (['quarter'] as const) : (['quarter', 'side'] as const);

  const fails = tiers.some(({ report }) => report.verdict === 'fail');
  const notes = tiers.flatMap(({ name, summary, report }): Caption[] => [
    { text: `${name}: ${summary}`, tone: report.verdict === 'fail' ? 'error' : 'muted' },
    ...(report.clips[index] ? captionsOf(report.clips[index], report).notes : []).map((note) => ({
      ...note,
      text: `${name}: ${note.text}`,
    })),
  ]);
  return {
    plan: {
      tile: TILE,
      shots,
      strips: views.flatMap((view) =>
        tiers.map((tier, model) => ({
          view,
          framing,
          shown: [{ model, clip: index, skeleton: skeletonViewOf(tier.clip.character) }],
        })),
      ),
    },
    badge: fails ? { text: 'BUILD FAILS', tone: 'error' } : { text: 'PASS', tone: 'pass' },
    title: clip.motion.clip.name,
    subtitle: describeTiming(clip),
    columns,
    rows: views.flatMap((view) => tiers.map(({ name }) => (view === 'side' ? `${name}, side` : name))),
    notes,
  };
}
