import type { Rule } from '../config/rules.js';
import type { Settings } from '../config/settings.js';
import { onItsCharacter } from '../gate/characters/borrow.js';
import { movedBy, type OpenFile, openClip } from '../gate/open.js';
import type { Project } from '../gate/project.js';
import type { FileReport } from '../gate/report.js';
import { reviewClip } from './review.js';
import type { ClipReview } from './review-data.js';
import { type OptionOf, rulePlots } from './rule-plots.js';
import { type Preview, planPreview, planSheet, type Sheet } from './sheets.js';
import { findingsShownIn } from './shots.js';
import { viewerModel } from './viewer-model.js';

export interface PictureOptions {
  sheets: boolean;
  /** Plots and framing for the HTML report. */
  reviews: boolean;
  /** The model for the HTML report. */
  model: boolean;
}

/** All that a renderer needs to draw a file, as plain data. */
export interface FilePictures {
  /** The GLB that is drawn. */
  model?: Uint8Array;
  /** One of each per clip, where wanted. */
  sheets: Sheet[];
  previews: (Preview | undefined)[];
  reviews: ClipReview[];
}

/** Plans the pictures of a file that has been judged. */
export async function planPictures(
  project: Project,
  opened: OpenFile,
  report: FileReport,
  wants: PictureOptions,
): Promise<FilePictures> {
  const file = await onItsCharacter(project, opened);
  const pictures: FilePictures = { sheets: [], previews: [], reviews: [] };
  for (const [index, keys] of file.character.model.clips.entries()) {
    const judged = report.clips[index];
    // Of several characters, the pictures are of the one that the leading finding is about. The others are faint.
    const moved = movedBy(file, keys);
    const character = moved.find(({ name }) => name && name === judged.findings[0]?.subject) ?? moved[0];
    const { clip, settings } = openClip({ ...file, character }, keys);
    if (wants.sheets) {
      const sheet = planSheet(clip, index, report);
      pictures.sheets.push(sheet);
      pictures.previews.push(judged.verdict === 'fail' ? planPreview(clip, sheet, judged) : undefined);
    }
    if (wants.reviews) {
      const plots = rulePlots(
        clip,
        { ...judged, findings: findingsShownIn(report, index) },
        optionsOf(project.rules, settings.rules),
      );
      const ofFile = report.findings.filter(({ frame, clips }) => frame !== undefined && clips?.[0] === judged.name);
      pictures.reviews.push(reviewClip(clip, [...judged.findings, ...ofFile], plots));
    }
  }
  if (report.clips.length > 0 && (wants.sheets || wants.model)) pictures.model = await viewerModel(project, file);
  return pictures;
}

function optionsOf(rules: Rule[], settings: Settings['rules']): OptionOf {
  return (id, name) =>
    settings[id]?.severity === 'off'
      ? undefined
      : Number(settings[id]?.[name] ?? Object(rules.find((rule) => rule.id === id)?.options.parse({}))[name]);
}
