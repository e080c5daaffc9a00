import { statSync } from 'node:fs';
import type { MessagePort } from 'node:worker_threads';
import { MotionQcError, toErrorRecord } from '../base/errors.js';
import type { ValidatorIssue } from '../formats/gltf/validate.js';
import { readAsset } from '../formats/read.js';
import { extractModel } from '../motion/extract.js';
import type { Model } from '../motion/model.js';
import type { PreviewOrder, SheetOrder } from '../render/orders.js';
import type { FileReport } from '../report/schema.js';
import { skeletonsOf } from '../rig/skeleton.js';
import type { Rule } from '../rules/rule.js';
import type { ClipReview } from '../viewer/review-data.js';
import type { Config } from './config.js';
import { displayPath } from './discover.js';
import { describeFile, judgeClip, runFileRules } from './judge.js';
import { type OpenFile, openClip, openFile } from './open.js';
import { loadRules } from './plugins.js';
import { mergeLayers, readOptionsFor } from './settings.js';
import { verdictOf } from './verdict.js';

export interface FileJob {
  path: string;
  config: Config;
  wants: { sheets: boolean; reviews: boolean; model: boolean };
}

/** Everything that the rest of the run needs from a file, as plain data. */
export interface FileResult {
  report: FileReport;
  /** The other files that it read, as `Resources.used` lists them. */
  resources: [name: string, hash: string | null][];
  /** The GLB for the browser. */
  model?: Uint8Array;
  /** One of each per clip, where wanted. */
  sheets: SheetOrder[];
  previews: (PreviewOrder | undefined)[];
  reviews: ClipReview[];
}

const references = new Map<string, Promise<Model>>();

/** A model that settings name. It is read once, and a fault in it is a fault of the run. */
function readReference(path: string, config: Config, setting: 'skeleton' | 'mesh'): Promise<Model> {
  const read = async (): Promise<Model> => {
    const { document, animations } = await readAsset(path, { ...readOptionsFor(config, path), measureOnly: true });
    const model = extractModel(document, animations);
    if (skeletonsOf(model).length === 0)
      throw new MotionQcError('CONFIG_INVALID', 'It has no skeleton.', 'Name a rigged model.');
    if (setting === 'mesh' && model.parts.length === 0)
      throw new MotionQcError('CONFIG_INVALID', 'It has no mesh.', 'Name the character’s own model.');
    return model;
  };
  const key = `${setting} ${statSync(path, { throwIfNoEntry: false })?.mtimeMs} ${path}`;
  const model =
    references.get(key) ??
    read().catch((error) => {
      const { message, hint } = toErrorRecord(error);
      throw new MotionQcError(
        'CONFIG_INVALID',
        `The ${setting} file ${displayPath(path)} cannot be used. ${message}`,
        hint,
      );
    });
  references.set(key, model);
  return model;
}

/** Reads the models that settings name, so that a bad one stops the run before any file is blamed for it. */
export async function vetReferences(config: Config): Promise<void> {
  for (const layer of config.layers) {
    for (const setting of ['skeleton', 'mesh'] as const)
      if (layer[setting]) await readReference(layer[setting], config, setting);
  }
}

/** Judges one file. `validation` delivers the validator's result from another thread. */
export async function checkFile({ validation, ...job }: FileJob & { validation?: MessagePort }): Promise<FileResult> {
  const stored =
    validation && new Promise<ValidatorIssue[] | undefined>((resolve) => validation.once('message', resolve));
  try {
    return await judgeFile(await openFile(job.path, job.config, true), job, stored);
  } finally {
    validation?.close();
  }
}

export async function judgeFile(
  file: OpenFile,
  { path, config, wants }: FileJob,
  stored?: Promise<ValidatorIssue[] | undefined>,
): Promise<FileResult> {
  const { asset, model, character, layers } = file;
  const rules = await loadRules(config.plugins);
  const settings = mergeLayers(layers);
  const reference = settings.skeleton
    ? { path: displayPath(settings.skeleton), model: await readReference(settings.skeleton, config, 'skeleton') }
    : undefined;
  const drawing = wants.sheets || wants.reviews ? await import('../render/index.js') : undefined;
  const result: Omit<FileResult, 'report'> = {
    resources: [...asset.resources.used],
    sheets: [],
    previews: [],
    reviews: [],
  };

  const clips = character.model.clips.map((source, index) => {
    const opened = openClip(file, source);
    const report = judgeClip(opened.clip, rules, opened.settings);
    if (drawing && wants.sheets) {
      const sheet = drawing.orderSheet(opened.clip, index, report);
      result.sheets.push(sheet);
      result.previews.push(report.verdict === 'fail' ? drawing.orderPreview(opened.clip, sheet, report) : undefined);
    }
    if (drawing && wants.reviews)
      result.reviews.push(drawing.reviewClip(opened.clip, report, plotLimits(rules, opened.settings.rules)));
    return report;
  });

  const validate = async (): Promise<ValidatorIssue[]> =>
    (await import('../formats/gltf/validate.js')).validateAsset(asset, await stored);
  const outcome = await runFileRules(
    { character, model, asset, reference, validate, perform: (clip) => openClip(file, clip).clip },
    rules,
    settings,
  );
  const verdict = verdictOf([...outcome.findings, ...clips.flatMap(({ findings }) => findings)]);
  const report: FileReport = { path, verdict, ...describeFile(file), ...outcome, clips };
  if (drawing && clips.length > 0 && (wants.sheets || wants.model))
    result.model = await drawing.viewerModel(file.document, asset);
  return { ...result, report };
}

function plotLimits(
  rules: Rule[],
  settings: ReturnType<typeof mergeLayers>['rules'],
): { depth: number; turn: number; slide: number; seam: number } {
  const option = (id: string, name: string): number =>
    Number(settings[id]?.[name] ?? Object(rules.find((rule) => rule.id === id)?.options.parse({}))[name]);
  return {
    depth: option('ground-penetration', 'maxDepth'),
    turn: option('heading-jump', 'maxDegrees'),
    slide: option('foot-slide', 'maxDistance'),
    seam: option('loop-seam', 'maxDistance'),
  };
}
