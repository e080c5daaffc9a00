import { parse } from 'pathe';
import { isRunError, toErrorRecord } from '../../base/errors.js';
import { type Compared, compareVersions } from '../../compare/compare.js';
import type { Item } from '../../compare/comparison.js';
import { findMentions } from '../../engines/mentions.js';
import { type Earlier, markAsNew, markFile } from '../../gate/history.js';
import type { Outcome } from '../../gate/judge.js';
import {
  judgeChange,
  judgeEarlier,
  keepKind,
  openEarlier,
  uncheckedRules,
  versionOf,
} from '../../gate/judge-change.js';
import type { Validation } from '../../gate/judge-file.js';
import { judgeWholeFile } from '../../gate/judge-stores.js';
import { neighboursOf } from '../../gate/neighbours.js';
import { type OpenFile, openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import type { FileReport, Finding } from '../../gate/report.js';
import { addOutcome, failedReport, findingsOf } from '../../gate/verdict.js';
import type { Versions } from '../../pictures/change-pictures.js';
import type { ChangeContext, ChangeFault } from '../../rules/api/change-rule.js';
import { type CheckedFile, type CheckJob, pictured } from './check.js';

/** How one file stands to the base. */
export interface FileChange {
  status: NonNullable<FileReport['status']>;
  /** For a moved file. */
  formerPath?: string;
  /** Whether the earlier version bears on the verdict, as with --against, or is only compared, as with --changed. */
  judges: boolean;
  /** Why the earlier version is not to be opened. */
  unread?: string;
  /** What the rules about sets said of it, now and before. */
  fromSets?: [now?: Outcome, before?: Outcome];
  /** The folder of the engine's project, if one was read. */
  engineFolder?: string;
  /** The models of the run that did not change. */
  unchanged: string[];
}

export interface ChangeJob extends CheckJob {
  change: FileChange;
}

/** One file's check against its past. */
export class ChangeCheck {
  /** Both versions, once they have been compared. */
  versions?: Versions;
  readonly #today: Project;
  readonly #past: Project;
  readonly #job: ChangeJob;
  #unread?: string;
  /** Whether it has looked at more than the two versions and their settings. */
  #isVolatile = false;

  constructor(today: Project, past: Project, job: ChangeJob) {
    this.#today = today;
    this.#past = past;
    this.#job = job;
    this.#unread = job.change.unread;
  }

  /** The file is judged in full whatever state it used to be in, so a fault of its past is only noted. */
  async #withPast<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
    if (this.#unread !== undefined || this.#job.change.status === 'added') return undefined;
    try {
      return await work();
    } catch (error) {
      const { code, message } = toErrorRecord(error);
      // A model that the settings name may have been unfit then, and be sound now.
      if (isRunError(error) && code !== 'CONFIG_INVALID') throw error;
      this.#unread = message;
      return undefined;
    }
  }

  #openEarlier(): Promise<OpenFile | undefined> {
    const { path, change } = this.#job;
    return this.#withPast(() => openEarlier(this.#past, change.formerPath ?? path, path));
  }

  #context(): Omit<ChangeContext<unknown>, 'options'> {
    const { path, change } = this.#job;
    const { status, formerPath = path, engineFolder, unchanged } = change;
    const [from, to] = [parse(formerPath), parse(path)];
    // A game's paths are mended by its editor, and a file that only changed its format was converted on purpose.
    const use = from.dir === to.dir && from.name === to.name ? 'none' : 'unlikely';
    const moved: Item = { kind: 'file', name: formerPath, change: 'renamed', newName: path, use };
    const platforms = { today: this.#today.platform, past: this.#past.platform };
    const mentionsOf = (items: Item[]): ReturnType<typeof findMentions> => {
      this.#isVolatile = true;
      return findMentions(platforms, engineFolder ?? '.', { path, formerPath }, items);
    };
    return {
      file:
        status === 'deleted' ? { kind: 'file', name: path, change: 'lost' } : status === 'moved' ? moved : undefined,
      mentionsOf: engineFolder === undefined ? undefined : mentionsOf,
      neighbours: (joints) => {
        this.#isVolatile = true;
        return neighboursOf(this.#today, path, unchanged, joints);
      },
    };
  }

  async deleted(): Promise<CheckedFile> {
    const { path, pictures } = this.#job;
    const before = await this.#openEarlier();
    const faults = await judgeChange(this.#today, path, this.#context(), before && versionOf(before));
    const report: FileReport = { ...failedReport(path, undefined), status: 'deleted' };
    addOutcome(report, { findings: [...faults.keys()], skipped: [] });
    const changes =
      before && pictures.sheets
        ? await (await import('../../pictures/change-pictures.js')).planDeletion(this.#past, before, report)
        : undefined;
    return { report, sheets: [], previews: [], reviews: [], resources: [], changes, isVolatile: true };
  }

  async present(validation?: Validation): Promise<CheckedFile> {
    const { path, change, pictures } = this.#job;
    const opened = await openFile(this.#today, path);
    const before = await this.#openEarlier();
    const compared =
      before && (await this.#withPast(async () => compareVersions(versionOf(before), versionOf(opened))));
    const earlier =
      before && compared && change.judges
        ? await this.#withPast(() => judgeEarlier(this.#past, before, compared))
        : undefined;
    const { file, reclassified } = compared && earlier ? keepKind(opened, compared) : { file: opened };
    const report = await judgeWholeFile(this.#today, file, validation);
    report.changes = compared?.comparison;
    addOutcome(report, change.fromSets?.[0]);
    if (reclassified) report.inferences.subject.evidence = 'as it was before this change';
    const kind = reclassified && earlier && { ...reclassified, unchecked: uncheckedRules(earlier.report, report) };
    const faults = change.judges ? await this.#judge(report, earlier, { compared, reclassified: kind }) : new Map();
    this.#noteUnread(report);

    const checked = await pictured(this.#today, file, report, pictures);
    const versions = before && compared && { past: this.#past, before, today: this.#today, after: file, compared };
    this.versions = versions;
    const changes =
      versions && pictures.sheets
        ? await (await import('../../pictures/change-pictures.js')).planChanges(versions, report, faults, checked.model)
        : undefined;
    return { ...checked, changes, isVolatile: checked.isVolatile || this.#isVolatile || this.#unread !== undefined };
  }

  /** Gives each finding its status, and adds what the change lost. */
  async #judge(
    report: FileReport,
    earlier: Earlier | undefined,
    facts: { compared?: Compared } & Pick<ChangeContext<unknown>, 'reclassified'>,
  ): Promise<Map<Finding, ChangeFault>> {
    const { path, change } = this.#job;
    Object.assign(report, { status: change.status, formerPath: change.formerPath });
    if (earlier) {
      addOutcome(earlier.report, change.fromSets?.[1]);
      markFile(report, earlier);
    } else markAsNew(findingsOf(report));
    const faults = await judgeChange(this.#today, path, { ...this.#context(), ...facts }, facts.compared?.before);
    // A loss is the cause of much else, so it leads.
    const others = report.findings;
    report.findings = [...faults.keys()];
    addOutcome(report, { findings: others, skipped: [] });
    return faults;
  }

  #noteUnread(report: FileReport): void {
    if (this.#unread === undefined) return;
    const effect = this.#job.change.judges ? ', so it is judged in full' : '';
    const message = `It could not be compared with its earlier version${effect}. ${this.#unread}`;
    report.warnings.push({ code: 'NOT_COMPARED', message });
    const rules =
      this.#job.change.judges && !report.changes ? this.#today.rules.filter(({ scope }) => scope === 'change') : [];
    report.skipped.push(...rules.map(({ id }) => ({ rule: id, reason: 'its earlier version could not be read' })));
  }
}

/** Judges one file against its earlier version, which `past` reads, and then plans its pictures. */
export function checkChange(
  today: Project,
  past: Project,
  job: ChangeJob,
  validation?: Validation,
): Promise<CheckedFile> {
  const check = new ChangeCheck(today, past, job);
  return job.change.status === 'deleted' ? check.deleted() : check.present(validation);
}
