import { tidy } from '../base/series.js';
import type { Clip } from '../formats/clip.js';
import { positionAt } from '../motion/kinematics.js';
import { nodeNamed } from '../motion/model.js';
import { bySeverity } from '../rules/api/finding.js';
import { judgeClip } from './judge.js';
import { movedBy, type OpenFile, openClip } from './open.js';
import type { Project } from './project.js';
import type { ClipReport, Finding } from './report.js';

/** A clip's report, with the findings of each character that it moves. Its measurements are the first one's. */
export function judgeCharacters({ rules }: Project, file: OpenFile, keys: Clip): ClipReport {
  const reports = movedBy(file, keys).map((character) => {
    const { clip, settings } = openClip({ ...file, character }, keys);
    const report = judgeClip(clip, rules, settings);
    for (const finding of character.name ? report.findings : []) {
      finding.message = `${character.name}: ${finding.message}`;
      if (character === file.character) continue;
      finding.subject = character.name;
      // Characters often share their joints' names, so the place is given too.
      const node = nodeNamed(character.model.rig, finding.joint);
      if (node >= 0)
        finding.position ??= positionAt(clip.motion.worldAt(Math.min(finding.frame ?? 0, clip.frames - 1)), node)
          .toArray()
          .map((part) => tidy(part) ?? 0) as Finding['position'];
    }
    return report;
  });
  if (reports.length === 1) return reports[0];
  const findings = reports.flatMap((report) => report.findings).sort(bySeverity);
  return { ...reports[0], findings };
}
