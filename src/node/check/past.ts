import { realpathSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { isRunError, toErrorRecord } from '../../core/base/errors.js';
import type { FileReport } from '../../core/judge/report.js';
import { resourcePaths } from '../dependencies.js';
import { type Changes, contentAt } from '../git.js';
import { writeOutput } from '../output.js';
import { NoBrowser } from '../render/renderer.js';
import { writeSheets } from '../render/sheets.js';
import type { Run } from './file-run.js';

/** Adds to a file's report how it differs from itself at the earlier revision. A new file has nothing to add. */
export async function compareWithPast(
  report: FileReport,
  changes: Changes,
  run: Run,
  out: string,
  folder: string,
): Promise<void> {
  const real = report.error ? undefined : realpathSync(report.path);
  const bytes = real && (await contentAt(changes, real));
  if (!real || !bytes) return;
  const beforeRoot = await mkdtemp(join(tmpdir(), 'motionqc-'));
  const copyOf = (path: string): string => join(beforeRoot, relative(changes.top, path));
  try {
    await writeOutput(copyOf(real), bytes);
    for (const resource of await resourcePaths(real, new Uint8Array(bytes))) {
      const content = relative(changes.top, resource).startsWith('..') ? undefined : await contentAt(changes, resource);
      if (content) await writeOutput(copyOf(resource), content);
    }
    const job = {
      before: copyOf(real),
      beforeRoot,
      after: report.path,
      config: run.config,
      tolerance: 1,
      sheets: run.wants.sheets,
    };
    const { comparison, models, sheets } = await run.pool.run('diff', job);
    report.changes = comparison;
    const paths = await writeSheets(
      run.renderer,
      models,
      sheets.map(({ sheet }) => sheet),
      out,
      `${folder}/changes`,
    );
    for (const [at, { clip }] of sheets.entries()) comparison.clips[clip].sheet = paths[at];
  } catch (error) {
    if (isRunError(error)) throw error;
    // The verdict is about the file as it is now, whatever state it used to be in.
    if (!(error instanceof NoBrowser))
      report.warnings.push({
        code: 'NOT_COMPARED',
        message: `It could not be compared with its old self. ${toErrorRecord(error).message}`,
      });
  } finally {
    await rm(beforeRoot, { recursive: true, force: true });
  }
}
