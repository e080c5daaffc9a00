import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { MotionQcError } from '../core/base/errors.js';
import type { PageData } from '../reporters/attachments.js';
import { PAGE_DATA } from './report-folder.js';

const pageDataSchema = z.object({
  version: z.literal(1),
  blocks: z.array(
    z.object({ id: z.string().regex(/^[\w-]+$/), failing: z.boolean(), data: z.string().regex(/^[\w+/=]*$/) }),
  ),
  omitted: z.array(z.string()),
});

/** Undefined for a report folder that was written without a page. */
export async function readPageData(folder: string): Promise<PageData | undefined> {
  const path = join(folder, PAGE_DATA);
  const stored = await readFile(path, 'utf8').catch(() => undefined);
  try {
    return stored === undefined ? undefined : pageDataSchema.parse(JSON.parse(stored));
  } catch {
    throw new MotionQcError('USAGE', `${path} is damaged.`, 'Upload and download each report folder whole.');
  }
}
