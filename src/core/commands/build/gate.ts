import { resolve } from 'pathe';
import type { ErrorRecord } from '../../base/errors.js';
import { byteSize, count, length } from '../../base/text.js';
import { withClips, withStaged } from '../../build/staged.js';
import type { MadeTier } from '../../build/tier.js';
import { planTierSheet } from '../../build/tier-sheet.js';
import { heldTrack, restValue } from '../../edit/keys.js';
import type { Clip } from '../../formats/clip.js';
import { Baseline } from '../../gate/baseline.js';
import { judgeFile } from '../../gate/judge-file.js';
import { judgeSets } from '../../gate/judge-sets.js';
import { judgeStateSet } from '../../gate/judge-states.js';
import { type OpenFile, openClip, openFile } from '../../gate/open.js';
import { type Project, vetReferences } from '../../gate/project.js';
import type { FileReport, SetReport } from '../../gate/report.js';
import { declaredSets } from '../../gate/set-files.js';
import { addOutcome, settle } from '../../gate/verdict.js';
import { type FilePictures, planPictures } from '../../pictures/file-pictures.js';
import type { Sheet } from '../../pictures/sheets.js';
import { viewerModel } from '../../pictures/viewer-model.js';

export interface GateJob {
  /** Each under the path that it is to have. */
  outputs: { name: string; path: string; isTier: boolean; made: MadeTier; error?: ErrorRecord }[];
  /** The path of a file of accepted findings. */
  baseline?: string;
  sheets: boolean;
  reviews: boolean;
}

export interface Gated {
  /** For each output. */
  files: (Pick<FilePictures, 'model' | 'reviews'> & { report: FileReport })[];
  sets: SetReport[];
  /** One for each clip. Their models are the tiers', in order. */
  sheets: Sheet[];
}

/** A file that plays clips which it does not hold. It is still validated and weighed as stored. */
function playing(file: OpenFile, clips: Clip[]): OpenFile {
  return { ...withClips(file, clips), body: { ...file.asset } };
}

/** Each of the config's sets that takes in an output. Tiers hold the same clips, so a set is given one at a time. */
async function judgeStateSets(project: Project, outputs: GateJob['outputs']): Promise<SetReport[]> {
  const paths = outputs.map(({ path }) => resolve(project.config.cwd, path));
  const tiers = paths.filter((_, at) => outputs[at].isTier);
  const reports = new Map<string, SetReport>();
  for (const set of declaredSets(project.platform, project.config, paths)) {
    if (!set.files.some((path) => paths.includes(path))) continue;
    const own = tiers.filter((path) => set.files.includes(path));
    for (const tier of own.length > 0 ? own : [undefined]) {
      const files = set.files.filter((path) => path === tier || !tiers.includes(path));
      const { report } = await judgeStateSet(project, { ...set, files });
      const outcome = JSON.stringify([set.source, set.name, report.findings.map(({ message }) => message)]);
      if (!reports.has(outcome)) reports.set(outcome, report);
    }
  }
  return [...reports.values()];
}

function summaryOf({ costs, movedMillimetres }: MadeTier): string {
  const moved = movedMillimetres > 0 ? `, surface within ${length(movedMillimetres / 1000)}` : '';
  return `${count(costs.triangles, 'triangle')}, ${byteSize(costs.bytes)}${moved}`;
}

/** A character with no clip is shown as it stands. */
function restClip({ model: { rig } }: OpenFile): Clip {
  const tracks = [heldTrack(0, 'translation', restValue(rig, 0, 'translation'), Float32Array.of(0))];
  return { name: 'Rest pose', tracks, otherTracks: [], duration: 0 };
}

/** Judges the outputs as `check` will once they are written, and plans the sheets that show the tiers together. */
export async function gateOutputs(given: Project, { outputs, baseline, sheets, reviews }: GateJob): Promise<Gated> {
  const project = withStaged(
    given,
    outputs.map(({ path, made }) => ({ path, glb: made.glb })),
  );
  await vetReferences(project);
  const fromSets = await judgeSets(
    project,
    outputs.map(({ path }) => path),
  );
  const sets = await judgeStateSets(project, outputs);
  const judged = [];
  for (const { path, error, ...output } of outputs) {
    const stored = await openFile(project, path);
    const file = output.made.played ? playing(stored, output.made.played) : stored;
    const report = { ...(await judgeFile(project, file)), error };
    addOutcome(report, fromSets.get(path));
    settle(report);
    judged.push({ ...output, file, report });
  }
  if (baseline)
    new Baseline(project.platform, baseline, false).apply({ files: judged.map(({ report }) => report), sets });

  const gated: Gated = { files: [], sets, sheets: [] };
  const shown: { name: string; summary: string; file: OpenFile; report: FileReport }[] = [];
  for (const { name, isTier, made, file, report } of judged) {
    const isShown = sheets && isTier;
    const pictures = await planPictures(project, file, report, { sheets: false, reviews, model: reviews || isShown });
    const atRest = isShown && report.clips.length === 0 ? playing(file, [restClip(file)]) : undefined;
    gated.files.push({
      report,
      model: atRest ? await viewerModel(project, atRest) : pictures.model,
      reviews: pictures.reviews,
    });
    if (isShown) shown.push({ name, summary: summaryOf(made), file: atRest ?? file, report });
  }

  // The config may cut one tier's takes into ranges and not another's.
  const clips = Math.min(...shown.map(({ file }) => file.character.model.clips.length));
  for (let index = 0; shown.length > 0 && index < clips; index++)
    gated.sheets.push(
      planTierSheet(
        shown.map(({ file, ...tier }) => ({ ...tier, clip: openClip(file, file.character.model.clips[index]).clip })),
        index,
      ),
    );
  return gated;
}
