import type { ChangePictures } from '../../core/pictures/change-pictures.js';
import { drawPictures, notDrawn } from '../render/sheets.js';
import type { ChangePicture } from './publish.js';
import type { Run } from './run.js';

/** Undefined if they could not be drawn. The earlier version may be at fault, so that costs the file nothing else. */
export async function drawChanges(
  planned: ChangePictures | undefined,
  { pool, wants, notices }: Run,
): Promise<ChangePicture[] | undefined> {
  if (!planned) return [];
  try {
    const drawn = await drawPictures(pool, planned.models, planned.sheets, wants.reviews);
    return planned.sheets.map(({ of, sheet: { title } }, at) => ({
      of,
      title,
      sheet: drawn[at].sheet,
      small: drawn[at].small?.sheet,
    }));
  } catch (error) {
    notices.set('RENDER_FAILED', notDrawn('A change', error));
    return undefined;
  }
}
