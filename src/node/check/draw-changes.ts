import { messageOf } from '../../core/base/errors.js';
import type { ChangePictures } from '../../core/pictures/change-pictures.js';
import { NoBrowser } from '../render/renderer.js';
import type { ChangePicture } from './publish.js';
import type { Run } from './run.js';

/** Undefined if they could not be drawn. The earlier version may be at fault, so that costs the file nothing else. */
export async function drawChanges(
  planned: ChangePictures | undefined,
  { renderer, wants, notices }: Run,
): Promise<ChangePicture[] | undefined> {
  if (!planned) return [];
  try {
    return await renderer.draw(planned.models, planned.sheets, async (page, { of, sheet }) => {
      const { png, small } = await page.drawSheet(sheet, wants.reviews);
      return { of, title: sheet.title, sheet: png, small: small?.sheet };
    });
  } catch (error) {
    const notice =
      error instanceof NoBrowser
        ? { code: 'NO_BROWSER', message: error.message }
        : { code: 'RENDER_FAILED', message: `A change could not be drawn: ${messageOf(error).split('\n')[0]}` };
    notices.set(notice.code, notice);
    return undefined;
  }
}
