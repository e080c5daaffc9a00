import { isRunError, messageOf } from '../../core/base/errors.js';
import { distinctFileNames } from '../../core/base/escape.js';
import type { Notice } from '../../core/gate/report.js';
import type { Sheet } from '../../core/pictures/sheets.js';
import type { ReportFolder } from '../report-folder.js';
import { NoBrowser, Renderer } from './renderer.js';

/** Renders sheets into `folder` under `out`, each named after its title, and returns their paths from `out`. */
export async function writeSheets(
  renderer: Renderer,
  models: Uint8Array[],
  sheets: Sheet[],
  out: ReportFolder,
  folder: string,
): Promise<string[]> {
  if (sheets.length === 0) return [];

  const paths = distinctFileNames(sheets.map(({ title }) => title)).map((name) => `${folder}/${name}.png`);
  const drawn = await renderer.draw(models, sheets, (page, sheet) => page.drawSheet(sheet));
  for (const [at, { png }] of drawn.entries()) await out.writeSheet(paths[at], png);
  return paths;
}

/** Renders batches of sheets with one browser. Pictures are no part of a result, so a failure to draw is only a notice. */
export async function drawSheets(
  batches: { models: Uint8Array[]; sheets: Sheet[]; folder: string }[],
  out: ReportFolder,
  browser?: string,
): Promise<{ paths: string[][]; notices: Notice[] }> {
  const renderer = new Renderer(browser);
  const paths: string[][] = batches.map(() => []);
  try {
    for (const [at, { models, sheets, folder }] of batches.entries())
      paths[at] = await writeSheets(renderer, models, sheets, out, folder);
    return { paths, notices: renderer.notices };
  } catch (error) {
    if (isRunError(error)) throw error;
    const notice =
      error instanceof NoBrowser
        ? { code: 'NO_BROWSER', message: error.message }
        : { code: 'RENDER_FAILED', message: `The sheets could not be drawn: ${messageOf(error)}` };
    return { paths, notices: [notice] };
  } finally {
    await renderer.close();
  }
}
