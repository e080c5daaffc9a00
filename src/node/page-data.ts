import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { MotionQcError } from '../core/base/errors.js';
import type { PageData } from '../reporters/attachments.js';
import { PAGE_DATA } from './write-reports.js';

const pageDataSchema = z.object({
  version: z.literal(1),
  blocks: z.array(
    z.object({ id: z.string().regex(/^[\w-]+$/), failing: z.boolean(), data: z.string().regex(/^[\w+/=]*$/) }),
  ),
  omitted: z.array(z.string()),
});

/** Undefined for a report folder that was written without a page. */
export async function readPageData(folder: string): Promise<PageData | undefined> {
  const read = (name: string): Promise<string | undefined> =>
    readFile(join(folder, name), 'utf8').catch(() => undefined);
  const stored = await read(PAGE_DATA);
  const page = stored === undefined ? await read('report.html') : undefined;
  try {
    if (stored !== undefined) return pageDataSchema.parse(JSON.parse(stored));
    return page === undefined ? undefined : migrateFromPage(page);
  } catch {
    const path = join(folder, stored === undefined ? 'report.html' : PAGE_DATA);
    throw new MotionQcError('USAGE', `${path} is damaged.`, 'Upload and download each report folder whole.');
  }
}

const BLOCK = /^<script type="text\/plain" id="([\w-]+)"( data-failing)?>([\w+/=]*)<\/script>$/;

const NOTES = /^<script type="application\/json" id="omitted">(.*)<\/script>$/;

/** Release 0.1.0 called a review's skeleton its cast. */
function migrateReview(data: string): string {
  const { cast, ...review } = JSON.parse(gunzipSync(Buffer.from(data, 'base64')).toString());
  return gzipSync(JSON.stringify({ skeleton: cast, ...review })).toString('base64');
}

/** Release 0.1.0 kept this data only inside the page. */
function migrateFromPage(html: string): PageData {
  const lines = html.split('\n');
  const blocks = lines.flatMap((line) => {
    const [, id, failing, data] = BLOCK.exec(line) ?? [];
    return id
      ? [{ id, failing: failing !== undefined, data: id.startsWith('review') ? migrateReview(data) : data }]
      : [];
  });
  return { blocks, omitted: JSON.parse(lines.map((line) => NOTES.exec(line)?.[1]).find(Boolean) ?? '[]') };
}
