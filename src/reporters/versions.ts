import { gzipSync } from 'fflate';
import { messageOf } from '../core/base/errors.js';
import type { compareVersions, VersionsJob } from '../core/commands/studio/review.js';
import type { Comparison } from '../core/compare/comparison.js';
import { type Occurrence, problems } from '../core/gate/occurrences.js';
import type { FileReport, Report } from '../core/gate/report.js';
import { blockId, pathKey } from '../core/pictures/review-data.js';
import type { Export } from './studio-state.js';

/** A block as a live page is given it: gzipped. */
export type Packed = [id: string, bytes: Uint8Array];

export function pack(id: string, content: Uint8Array | object): Packed {
  const bytes = content instanceof Uint8Array ? content : new TextEncoder().encode(JSON.stringify(content));
  return [id, gzipSync(bytes, { level: 1, mtime: 0 })];
}

/** One export of a file. */
interface Version {
  file: FileReport;
  /** For one that could not be read, that of the last which could. */
  model?: Packed;
  /** For all but those that were there at the start. */
  news?: Export;
  changes?: Comparison;
  /** The ghosts of its clips, and their model. */
  blocks: Packed[];
}

type Compare = (job: VersionsJob) => ReturnType<typeof compareVersions>;

function describeExport(now: FileReport, before?: FileReport): Export {
  const name = ({ clip, finding }: Occurrence): string => `${finding.rule}${clip ? ` in ${clip.name}` : ''}`;
  const [had, has] = [before ? [before] : [], [now]].map((files) => new Set(problems({ files }).map(name)));
  return {
    path: now.path,
    time: Date.now(),
    isNew: !before,
    // Of a file that cannot be read, nothing is known to be mended.
    mended: now.error ? [] : [...had].filter((problem) => !has.has(problem)),
    brought: [...has].filter((problem) => !had.has(problem)),
  };
}

async function compareWith(version: Version, before: Packed, after: Packed, compare: Compare): Promise<void> {
  const { path } = version.file;
  try {
    const { changes, ghosts } = await compare({ path, before: before[1], after: after[1] });
    const blocks = ghosts.flatMap((ghost, clip) =>
      ghost ? [pack(blockId('ghost', pathKey(path), clip), { ...ghost, model: before[0] })] : [],
    );
    Object.assign(version, { changes, blocks: blocks.length > 0 ? [before, ...blocks] : [] });
  } catch (error) {
    if (version.news) version.news.notCompared = messageOf(error);
  }
}

/** Remembers each file from run to run, to say what its latest export changed. */
export class Versions {
  /** By path. One that is deleted stays, since some exporters delete a file before they write it. */
  readonly #known = new Map<string, Version>();
  #hasRun = false;

  /** Takes in a run's files at once, and returns the comparisons that it has started. */
  note(files: FileReport[], modelOf: (file: FileReport) => Packed | undefined, compare: Compare): Promise<void>[] {
    const comparing: Promise<void>[] = [];
    for (const file of files) {
      const before = this.#known.get(file.path);
      const model = modelOf(file);
      // A model's id is a hash of its content.
      if (before && before.file.error?.code === file.error?.code && (!model || model[0] === before.model?.[0])) {
        before.file = file;
        continue;
      }
      const news = this.#hasRun ? describeExport(file, before?.file) : undefined;
      const version: Version = { file, model: model ?? before?.model, news, blocks: [] };
      this.#known.set(file.path, version);
      if (model && before?.model) comparing.push(compareWith(version, before.model, model, compare));
    }
    this.#hasRun = true;
    return comparing;
  }

  /** The ghosts of the previous exports, and their models. */
  get blocks(): Packed[] {
    return [...this.#known.values()].flatMap(({ blocks }) => blocks);
  }

  /** The report with each file's `changes`, and its files' exports with the newest first. */
  annotate(report: Report): { report: Report; exports: Export[] } {
    const versions = report.files.map(({ path }) => this.#known.get(path));
    return {
      report: { ...report, files: report.files.map((file, at) => ({ ...file, changes: versions[at]?.changes })) },
      exports: versions.flatMap((version) => version?.news ?? []).sort((a, b) => b.time - a.time),
    };
  }
}
