import { judgeFile, type Validation } from '../../gate/judge-file.js';
import { judgeOtherStores } from '../../gate/judge-stores.js';
import { openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import type { FileReport } from '../../gate/report.js';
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
}

/** Judges one file, and then plans its pictures. */
export async function checkFile(
  project: Project,
  { path, pictures }: CheckJob,
  validation?: Validation,
): Promise<CheckedFile> {
  const file = await openFile(project, path);
  const report = await judgeFile(project, file, validation);
  const planned =
    pictures.sheets || pictures.reviews
      ? await (await import('../../pictures/file-pictures.js')).planPictures(project, file, report, pictures)
      : { sheets: [], previews: [], reviews: [] };
  // These come last and have no pictures, since a file is drawn on one model.
  await judgeOtherStores(project, file, report);
  return { ...planned, report, resources: [...file.asset.resources.used] };
}
