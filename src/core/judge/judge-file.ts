import { displayPath } from '../base/paths.js';
import { type ValidatorIssue, validateAsset } from '../formats/gltf/validate.js';
import { exposeFile } from '../rules/api/expose.js';
import type { FileSubject } from '../rules/api/file-subject.js';
import { describeFile } from './describe.js';
import { hoistFileFindings, leadWithCauses, markSymptoms, toFinding } from './findings.js';
import { judgeClip, type Outcome, ruleFailure } from './judge.js';
import { type OpenFile, openClip } from './open.js';
import { type Project, readReference } from './project.js';
import type { FileReport } from './report.js';
import { activeRules, type Rule } from './rules.js';
import { mergeLayers, type Settings } from './settings.js';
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
      if ('skipped' in result) outcome.skipped.push({ rule: rule.id, reason: result.skipped });
      else outcome.findings.push(...result.map((found) => toFinding(rule.id, found, forced)));
    } catch (error) {
      throw ruleFailure(rule, 'the file', error);
    }
  }

  return outcome;
}

/** Runs the clip and file rules, and gives the file's verdict. */
export async function judgeFile(project: Project, file: OpenFile, validation?: Validation): Promise<FileReport> {
  const subject = await fileSubject(project, file, validation);
  const clips = file.character.model.clips.map((keys) => {
    const { clip, settings } = openClip(file, keys);
    return judgeClip(clip, project.rules, settings);
  });
  const outcome = await runFileRules(subject, project.rules, mergeLayers(file.layers));
  outcome.findings.push(...hoistFileFindings(clips));
  leadWithCauses(outcome.findings);
  for (const clip of clips) markSymptoms(outcome.findings, clip.findings);
  const verdict = verdictOf([...outcome.findings, ...clips.flatMap(({ findings }) => findings)]);
  return { path: file.asset.path, verdict, ...describeFile(file), ...outcome, clips };
}
