import { realpathSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { isRunError, toErrorRecord } from '../../core/base/errors.js';
import type { FileReport } from '../../core/gate/report.js';
import { resourcePaths } from '../dependencies.js';
import { type Changes, contentAt } from '../git.js';
import { writeOutput } from '../output.js';
import { NoBrowser } from '../render/renderer.js';
import { writeSheets } from '../render/sheets.js';
import type { Run } from './run.js';

/** Adds to a file's report how it differs from itself at the earlier revision. A new file has nothing to add. */
export async function compareWithPast(report: FileReport, changes: Changes, folder: string, run: Run): Promise<void> {
  const real = report.error ? undefined : realpathSync(report.path);
  const bytes = real && (await contentAt(changes, real));
  if (!real || !bytes) return;
  // The verdict is about the file as it is now, whatever state it used to be in.
  const excuse = (error: unknown): undefined => {
    if (isRunError(error)) throw error;
    const message = `It could not be compared with its old self. ${toErrorRecord(error).message}`;
    if (!(error instanceof NoBrowser)) report.warnings.push({ code: 'NOT_COMPARED', message });
  };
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
    if (sheets.length === 0) return;
    await run.backlog.add({ models, sheets }, async (stored) => {
      const planned = stored.sheets.map(({ sheet }) => sheet);
      const drawing = writeSheets(run.renderer, stored.models, planned, run.out, `${folder}/changes`);
      for (const [at, path] of ((await drawing.catch(excuse)) ?? []).entries())
        comparison.clips[stored.sheets[at].clip].sheet = path;
    });
  } catch (error) {
    excuse(error);
  } finally {
    await rm(beforeRoot, { recursive: true, force: true });
  }
}
