import { displayPath } from '../base/paths.js';
import { tidy } from '../base/series.js';
import { activeRules } from '../config/active-rules.js';
import type { Rule } from '../config/rules.js';
import { mergeLayers, type Settings } from '../config/settings.js';
import type { Clip } from '../formats/clip.js';
import { type ValidatorIssue, validateAsset } from '../formats/gltf/validate.js';
import { positionAt } from '../motion/kinematics.js';
import { nodeNamed } from '../motion/model.js';
import { exposeFile } from '../rules/api/expose.js';
import type { FileSubject } from '../rules/api/file-subject.js';
import { describeFile } from './describe.js';
import { bySeverity, hoistFileFindings, leadWithCauses, markSymptoms, toFileFinding, toSkip } from './findings.js';
import { judgeClip, type Outcome, ruleFailure } from './judge.js';
import { movedBy, type OpenFile, openClip } from './open.js';
import { applyPolicy } from './policy.js';
import { type Project, readReference } from './project.js';
import type { ClipReport, FileReport, Finding } from './report.js';
import { verdictOf } from './verdict.js';

/** The validator's messages about a glTF file as stored, from a thread that has run it meanwhile. */
export type Validation = Promise<ValidatorIssue[] | undefined>;

export async function fileSubject(project: Project, file: OpenFile, validation?: Validation): Promise<FileSubject> {
  const { asset, model, character, layers } = file;
  const { skeleton } = mergeLayers(layers);
  return {
    character,
    model,
    asset,
    reference: skeleton
      ? {
          path: displayPath(project.config.cwd, skeleton),
          model: (await readReference(project, 'skeleton', skeleton)).model,
        }
      : undefined,
    sample: (clip) => openClip(file, clip).clip,
    validate: async () => validateAsset(asset, model, await validation),
  };
}

export async function runFileRules(subject: FileSubject, rules: Rule[], settings: Settings): Promise<Outcome> {
  const outcome: Outcome = { findings: [], skipped: [] };
  const file = exposeFile(subject, subject.asset.path);
  for (const { rule, options, forced } of activeRules(rules, settings)) {
    if (rule.scope !== 'file') continue;
    try {
      const result = await rule.check({ file, options });
      if ('skipped' in result) outcome.skipped.push(toSkip(rule.id, result));
      else outcome.findings.push(...result.map((found) => toFileFinding(rule.id, applyPolicy(found), forced)));
    } catch (error) {
      throw ruleFailure(rule, 'the file', error);
    }
  }

  return outcome;
}

/** A clip's report, with the findings of each character that it moves. Its measurements are the first one's. */
function judgeCharacters({ rules }: Project, file: OpenFile, keys: Clip): ClipReport {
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

/** Runs the clip rules on the `judged` clips and the file rules, and gives the file's verdict. */
export async function judgeFile(
  project: Project,
  file: OpenFile,
  validation?: Validation,
  judged = file.character.model.clips,
): Promise<FileReport> {
  const subject = await fileSubject(project, file, validation);
  const clips = judged.map((keys) => judgeCharacters(project, file, keys));
  const outcome = await runFileRules(subject, project.rules, mergeLayers(file.layers));
  outcome.findings.push(...hoistFileFindings(clips));
  leadWithCauses(outcome.findings);
  for (const clip of clips) {
    markSymptoms(outcome.findings, clip.findings);
    // What was hoisted fails the file, and no longer the clip.
    clip.verdict = verdictOf(clip.findings);
  }
  const verdict = verdictOf([...outcome.findings, ...clips.flatMap(({ findings }) => findings)]);
  return { path: file.asset.path, verdict, ...describeFile(file), ...outcome, clips };
}
