import { SURE } from '../base/inference.js';
import { displayPath } from '../base/paths.js';
import { activeRules } from '../config/active-rules.js';
import type { Rule } from '../config/rules.js';
import { mergeLayers, type Settings } from '../config/settings.js';
import type { Clip } from '../formats/clip.js';
import { type ValidatorIssue, validateAsset } from '../formats/gltf/validate.js';
import { exposeFile } from '../rules/api/expose.js';
import type { FileSubject } from '../rules/api/file-subject.js';
import { type Borrowed, borrowedBy } from './characters/borrow.js';
import { shownByBorrowers } from './characters/skin-trial.js';
import { assume, isWellBound, leaveToCharacter, playedOn, underDoubt } from './characters/weigh.js';
import { describeFile, stated } from './describe.js';
import { hoistFileFindings, leadWithCauses, markSymptoms, toFileFinding, toSkip } from './findings.js';
import { type Outcome, ruleFailure } from './judge.js';
import { judgeCharacters } from './judge-characters.js';
import { type OpenFile, openAsset, openClip } from './open.js';
import { applyPolicy } from './policy.js';
import { type Project, readReference, withoutSettings } from './project.js';
import type { ClipReport, FileReport } from './report.js';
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

/** Runs the file rules that had no bearing for want of a reference skeleton, with the character's. */
async function matchSkeleton(
  { rules }: Project,
  subject: FileSubject,
  settings: Settings,
  outcome: Outcome,
  borrowed: Borrowed,
): Promise<void> {
  if (subject.reference || borrowed.mustMatch === undefined) return;
  const { mesh, body, mustMatch: chance } = borrowed;
  const waiting = rules.filter(({ id }) => outcome.skipped.some((own) => own.rule === id && own.inapplicable));
  const { findings, skipped } = await runFileRules(
    { ...subject, reference: { path: mesh.value, model: body.model } },
    waiting,
    settings,
  );
  const that = `its clips must match the skeleton of ${mesh.value} in this`;
  for (const finding of findings)
    assume(finding, { that, chance, evidence: mesh.evidence, setting: 'skeleton', confirms: mesh.value }, true);
  outcome.findings.push(...findings);
  outcome.skipped = outcome.skipped.filter(
    ({ rule }) => !waiting.some(({ id }) => id === rule) || skipped.some((own) => own.rule === rule),
  );
}

/** A clip on the character that was found for its file, if any. `bare` is the file without a mesh that is badly bound. */
function judgeBorrowing(
  project: Project,
  file: OpenFile,
  keys: Clip,
  borrowed?: Borrowed,
  bare?: OpenFile,
): ClipReport {
  const at = file.character.model.clips.indexOf(keys);
  const on = (own: OpenFile): ClipReport => judgeCharacters(project, own, own.character.model.clips[at]);
  const shown = at < 0 ? file : (borrowed?.lent ?? file);
  const report = shown === file ? judgeCharacters(project, file, keys) : on(shown);
  leaveToCharacter(report, mergeLayers(file.layers).skinFaults ?? [], shown.body.path);
  if (bare && at >= 0) return underDoubt(report, on(bare), isWellBound(shown.body.path));
  if (!borrowed || shown === file) return report;
  if (borrowed.mesh.confidence < SURE) return underDoubt(report, on(file), playedOn(borrowed), borrowed.isGuess);
  for (const finding of report.findings.filter(({ fixable }) => fixable))
    finding.hint += ` To repair it on its character, give "motionqc fix" --mesh ${borrowed.mesh.value}.`;
  return report;
}

/** Runs the clip rules on the `judged` clips and the file rules, and gives the file's verdict. */
export async function judgeFile(
  project: Project,
  file: OpenFile,
  validation?: Validation,
  judged = file.character.model.clips,
): Promise<FileReport> {
  const subject = await fileSubject(project, file, validation);
  const [settings, borrowed] = [mergeLayers(file.layers), await borrowedBy(project, file)];
  const isMisled =
    settings.skinFaults?.some(({ misleads }) => misleads) && (borrowed?.lent ?? file).body !== file.asset;
  const bare = isMisled ? await openAsset(withoutSettings(project, 'mesh'), file.asset) : undefined;
  const clips = judged.map((keys) => ({
    ...judgeBorrowing(project, file, keys, borrowed, bare),
    cutFrom: keys.cutFrom,
  }));
  const outcome = await runFileRules(subject, project.rules, settings);
  if (borrowed) await matchSkeleton(project, subject, settings, outcome, borrowed);
  outcome.findings.push(...hoistFileFindings(clips));
  outcome.findings.push(
    ...(await shownByBorrowers(
      project,
      file,
      [outcome, ...clips].flatMap(({ findings }) => findings),
    )),
  );
  leadWithCauses(outcome.findings);
  for (const clip of clips) {
    markSymptoms(outcome.findings, clip.findings);
    // What was hoisted fails the file, and no longer the clip.
    clip.verdict = verdictOf(clip.findings);
  }
  const verdict = verdictOf([...outcome.findings, ...clips.flatMap(({ findings }) => findings)]);
  const shown = borrowed?.lent ?? file;
  const described = describeFile(shown);
  if (borrowed?.lent) Object.assign(described.inferences, stated({ mesh: borrowed.mesh }));
  const character = shown.body === file.asset ? undefined : shown.body.path;
  return { path: file.asset.path, verdict, ...described, character, ...outcome, clips };
}
