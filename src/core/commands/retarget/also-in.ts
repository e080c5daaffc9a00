import { cutClip } from '../../edit/slice.js';
import type { Clip } from '../../formats/clip.js';
import { judgeClip } from '../../gate/judge.js';
import { type OpenFile, openClip } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import type { ClipReport } from '../../gate/report.js';
import { SampledClip } from '../../measure/sampled-clip.js';

/** Seconds either side of a finding. A take of more than four times that is not judged whole a second time. */
const AROUND = 30;

/** Of the rules that warn of a result or fail it, those that report on its source too. Only they are run on it. */
export function alsoIn({ rules }: Project, file: OpenFile, source: Clip, { findings, fps }: ClipReport): string[] {
  return rules.flatMap((rule) => {
    const found = findings.find((own) => own.rule === rule.id && own.severity !== 'info');
    if (!found) return [];
    const { clip, settings } = openClip(file, source);
    const time = (found.frame ?? Number.NaN) / fps;
    const around = (): Clip => cutClip(source, Math.max(time - AROUND, 0), Math.min(time + AROUND, source.duration));
    const judged =
      source.duration > 4 * AROUND && time >= 0 ? new SampledClip(file.character, around(), settings) : clip;
    return judgeClip(judged, [rule], settings).findings.length > 0 ? [rule.id] : [];
  });
}
