import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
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
  if (stored !== undefined) {
    try {
      return pageDataSchema.parse(JSON.parse(stored));
    } catch {
      throw new MotionQcError(
        'USAGE',
        `${join(folder, PAGE_DATA)} is damaged.`,
        'Upload and download each report folder whole.',
      );
    }
  }
  const page = await read('report.html');
  return page === undefined ? undefined : migrateFromPage(page);
}

const BLOCK = /^<script type="text\/plain" id="([\w-]+)"( data-failing)?>([\w+/=]*)<\/script>$/;

const NOTES = /^<script type="application\/json" id="omitted">(.*)<\/script>$/;

/** Release 0.1.0 kept this data only inside the page. */
function migrateFromPage(html: string): PageData {
  const lines = html.split('\n');
  const blocks = lines.flatMap((line) => {
    const [, id, failing, data] = BLOCK.exec(line) ?? [];
    return id ? [{ id, failing: failing !== undefined, data }] : [];
  });
  return { blocks, omitted: JSON.parse(lines.map((line) => NOTES.exec(line)?.[1]).find(Boolean) ?? '[]') };
}
