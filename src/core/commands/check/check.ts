import type { Validation } from '../../gate/judge-file.js';
import { judgeWholeFile } from '../../gate/judge-stores.js';
import { type OpenFile, openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import type { FileReport } from '../../gate/report.js';
import type { ChangePictures } from '../../pictures/change-pictures.js';
import type { FilePictures, PictureOptions } from '../../pictures/file-pictures.js';

export interface CheckJob {
  path: string;
  pictures: PictureOptions;
}

/** Everything that the rest of a run needs from a file, as plain data. */
export interface CheckedFile extends FilePictures {
  report: FileReport;
  /** The other files that it read, as `Resources.used` lists them. */
  resources: [name: string, hash: string | null][];
  /** With --against or --changed, its pictures before and after. */
  changes?: ChangePictures;
  /** Its report rests on more than the cache's key covers. */
  isVolatile?: boolean;
}

/** Judges one file, and then plans its pictures. */
export async function checkFile(
  project: Project,
  { path, pictures }: CheckJob,
  validation?: Validation,
): Promise<CheckedFile> {
  const file = await openFile(project, path);
  return pictured(project, file, await judgeWholeFile(project, file, validation), pictures);
}

export async function pictured(
  project: Project,
  file: OpenFile,
  report: FileReport,
  pictures: PictureOptions,
): Promise<CheckedFile> {
  const planned =
    pictures.sheets || pictures.reviews
      ? await (await import('../../pictures/file-pictures.js')).planPictures(project, file, report, pictures)
      : { sheets: [], previews: [], reviews: [] };
  return {
    ...planned,
    report,
    resources: [...file.asset.resources.used],
    isVolatile: file.asset.isExported || file.body.isExported,
  };
}
