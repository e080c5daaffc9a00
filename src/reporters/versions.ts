import { gzipSync } from 'fflate';
import { messageOf } from '../core/base/errors.js';
import { sha256 } from '../core/base/hash.js';
import type { MemoryFile } from '../core/base/memory-platform.js';
import type { ComparedExports, ExportsJob } from '../core/commands/studio/compare-exports.js';
import type { FileReport, Finding, Report } from '../core/gate/report.js';
import { blockId, modelBlockId, pathKey } from '../core/pictures/review-data.js';
import type { Export } from './studio-state.js';

/** A block as a live page is given it: gzipped. */
export type Packed = [id: string, bytes: Uint8Array];

export function pack(id: string, content: Uint8Array | object): Packed {
  const bytes = content instanceof Uint8Array ? content : new TextEncoder().encode(JSON.stringify(content));
  return [id, gzipSync(bytes, { level: 1, mtime: 0 })];
}

export const packModel = (model: Uint8Array): Packed => pack(modelBlockId(sha256(model)), model);

/** The bytes of one export. */
export interface Snapshot {
  /** The same for the same content. */
  id: string;
  /** The model, and its buffers and images. Absent if there was no room to keep them. */
  files?: MemoryFile[];
  /** Tells one saving of the same content from the next. */
  stamp?: string;
  /** It is the rest of the export before, which was only partly written. */
  completes?: boolean;
}

/** One export of a file under one set of settings. All that is said of it goes when it does. */
interface Version {
  snapshot: Snapshot;
  /** The last export before it that could be read. */
  before?: Snapshot;
  isReadable: boolean;
  /** The settings and the verdict that it was noted with. */
  judged: string;
  told: Export;
  /** The ghosts of its clips, and their model. */
  blocks: Packed[];
}

type Compare = (job: Pick<ExportsJob, 'path' | 'before' | 'after'>) => Promise<ComparedExports>;

const NOT_KEPT = 'There was no room to keep it in memory. The next export will be compared with this one.';

/** Marks the findings that the comparison found new or worse. The others stay as grave as they are. */
function marked(findings: Finding[], compared: Finding[] = []): Finding[] {
  return findings.map((finding) => {
    const { status, valueBefore } =
      compared.find(
        ({ rule, code, subject, severity }) =>
          rule === finding.rule && code === finding.code && subject === finding.subject && severity !== 'info',
      ) ?? {};
    return status && finding.severity !== 'info' ? { ...finding, status, valueBefore } : finding;
  });
}

function withChanges(file: FileReport, against?: FileReport): FileReport {
  if (!against) return file;
  const clips = file.clips.map((clip, at) => ({
    ...clip,
    findings: marked(clip.findings, against.clips[at]?.findings),
  }));
  return { ...file, clips, findings: marked(file.findings, against.findings), changes: against.changes };
}

/** Remembers each file from run to run, to say what its latest export changed. */
export class Versions {
  /** By path. One that is deleted stays, since some exporters delete a file before they write it. */
  readonly #known = new Map<string, Version>();
  /** So that no version of an earlier studio passes for one of this. */
  readonly #start = Date.now();
  readonly #tellsOfNewFiles: boolean;
  #made = 0;
  #hasRun = false;
  #comparing?: Promise<void>;

  constructor({ tellsOfNewFiles = true } = {}) {
    this.#tellsOfNewFiles = tellsOfNewFiles;
  }

  /** Takes in a run's files. `settings` is any text that changes when they do. A file with no snapshot stays as it was. */
  note(files: FileReport[], snapshotOf: (file: FileReport) => Snapshot | undefined, settings: string): void {
    for (const file of files) {
      const snapshot = snapshotOf(file);
      if (snapshot) this.#known.set(file.path, this.#next(file, snapshot, settings + JSON.stringify(file)));
    }
    this.#hasRun = true;
  }

  /** Makes the comparisons that are due, the newest first and one at a time, so that a check seldom waits for a thread. */
  compare(compare: Compare, onEach?: () => void): Promise<void> {
    const due = (): Version | undefined => this.#newestFirst.find(({ told }) => told.isComparing);
    const work = async (): Promise<void> => {
      for (let version = due(); version; version = due()) {
        await this.#compareOne(version, compare);
        onEach?.();
      }
    };
    this.#comparing = (this.#comparing ?? Promise.resolve()).then(work);
    return this.#comparing;
  }

  /** The ghosts of the previous exports, and their models. */
  get blocks(): Packed[] {
    return [...this.#known.values()].flatMap(({ blocks }) => blocks);
  }

  exportOf(path: string): Export | undefined {
    return this.#known.get(path)?.told;
  }

  /** The report with what each file's last export changed, and its files' exports with the newest first. */
  annotate(report: Report): { report: Report; exports: Export[] } {
    const paths = new Set(report.files.map(({ path }) => path));
    const files = report.files.map((file) => withChanges(file, this.#known.get(file.path)?.told.against));
    const exports = this.#newestFirst.map(({ told }) => told).filter(({ path }) => paths.has(path));
    return { report: { ...report, files }, exports };
  }

  get #newestFirst(): Version[] {
    const timeOf = ({ told }: Version): number => told.savedAgain ?? told.time ?? 0;
    return [...this.#known.values()].sort((a, b) => timeOf(b) - timeOf(a));
  }

  #next({ path, error }: FileReport, snapshot: Snapshot, judged: string): Version {
    const last = this.#known.get(path);
    const isSame = last?.snapshot.id === snapshot.id;
    if (isSame && last.snapshot.stamp !== snapshot.stamp) last.told.savedAgain = Date.now();
    if (isSame && last.judged === judged) return Object.assign(last, { snapshot });

    const before = isSame || snapshot.completes || !last?.isReadable ? last?.before : last.snapshot;
    const isNews = last !== undefined || (this.#hasRun && this.#tellsOfNewFiles);
    const { time, savedAgain } = isSame ? last.told : { time: isNews ? Date.now() : undefined, savedAgain: undefined };
    const isComparing = before !== undefined && !error;
    const version = `${this.#start}-${++this.#made}`;
    const told: Export = { path, version, time, savedAgain, isNew: !before, isComparing };
    return { snapshot, before, isReadable: !error, judged, told, blocks: [] };
  }

  async #compareOne(version: Version, compare: Compare): Promise<void> {
    const { told } = version;
    const [before, after] = [version.before?.files, version.snapshot.files];
    try {
      if (!before || !after) throw new Error(NOT_KEPT);
      const { against, ghosts, model } = await compare({ path: told.path, before, after });
      const packed = model && packModel(model);
      const blocks = ghosts.flatMap((ghost, clip) =>
        ghost ? [pack(blockId('ghost', pathKey(told.path), clip), { ...ghost, model: packed?.[0] })] : [],
      );
      version.blocks = packed ? [packed, ...blocks] : [];
      told.against = against;
    } catch (error) {
      told.notCompared = messageOf(error);
    }
    told.isComparing = false;
  }
}
