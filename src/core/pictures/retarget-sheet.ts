import type { ClipReport } from '../gate/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { frameClip, skeletonViewOf } from './framing.js';
import { columnsOf, describeTiming, type Sheet, TILE } from './sheets.js';
import { chooseShots } from './shots.js';

/** Source above result, from the front quarter and then from the side. */
export function planComparison(both: SampledClip[], indices: number[], report: ClipReport, faults: string[]): Sheet {
  const chosen = chooseShots(
    both[0],
    report.findings.filter(({ severity }) => severity === 'error'),
  );
  const { shots, columns } = columnsOf(both[0], chosen);
  const frames = chosen.map(({ frame }) => frame);
  const rigs = [1, 0].map((model) => ({
    framing: frameClip(
      both[model],
      frames.map((frame) => Math.min(frame, both[model].frames - 1)),
    ),
    shown: [{ model, clip: indices[model], skeleton: skeletonViewOf(both[model].character) }],
  }));
  const passed = report.verdict === 'pass' && faults.length === 0;
  return {
    plan: {
      tile: TILE,
      shots,
      strips: (['quarter', 'side'] as const).flatMap((view) => rigs.map((rig) => ({ view, ...rig }))),
    },
    badge: { text: passed ? 'PASS' : 'FAIL', tone: passed ? 'pass' : 'error' },
    title: report.name,
    subtitle: `${[1, 0].map((model) => both[model].character.path.split('/').at(-1)).join(' → ')} · ${describeTiming(both[0])}`,
    columns,
    rows: ['source', 'result', 'source, side', 'result, side'],
    notes: [
      ...faults.map((text) => ({ text, tone: 'error' as const })),
      ...report.findings.map(({ rule, message, severity }) => ({ text: `${rule}: ${message}`, tone: severity })),
    ],
  };
}
