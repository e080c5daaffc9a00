import { resolve } from 'pathe';
import { SURE } from '../../base/inference.js';
import type { Layer } from '../../config/config.js';
import { layersFor, mergeLayers } from '../../config/settings.js';
import { splitTakes, takeOf } from '../../edit/split.js';
import { layerOf } from '../../engines/project-files.js';
import { borrowedBy } from '../../gate/characters/borrow.js';
import { openBytes, openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import { planPictures } from '../../pictures/file-pictures.js';
import type { ClipReview } from '../../pictures/review-data.js';
import { type Fixed, fixFile, under } from '../fix/fix.js';

// What the studio and the drop page ask for beyond a check.

export interface RepairJob {
  path: string;
  /** The rule whose finding is to be mended. */
  rule: string;
  /** The place of the clip that has it. Absent for a finding about the file. */
  clip?: number;
  /** An engine's import settings, which are not among the project's. The page shows the clips that they cut. */
  engineLayers?: Layer[];
}

export interface Repaired extends Fixed {
  model?: Uint8Array;
  reviews: ClipReview[];
}

/** For each clip that an engine cuts from a file, the place of its take. Undefined if it cuts none. */
async function takePlaces(own: Project, path: string, engineLayers: Layer[]): Promise<number[] | undefined> {
  const { ranges } = mergeLayers(layersFor(under(own, engineLayers).config, path));
  if (!ranges) return undefined;
  const { model } = await openFile(own, path);
  return splitTakes(model, ranges).model.clips.map((clip) => {
    const range = ranges[clip.name];
    return model.clips.indexOf((range && 'take' in range && takeOf(model, range)) || clip);
  });
}

/** The project in which a file is lent the character that was found for it, since its faults were measured there. */
async function withFoundMesh(own: Project, path: string, engineLayers: Layer[]): Promise<Project> {
  const project = under(own, engineLayers);
  if (!mergeLayers(layersFor(project.config, path)).character) return own;
  const borrowed = await borrowedBy(project, await openFile(project, path));
  const { cwd } = own.config;
  const isSure = borrowed?.isExact && borrowed.mesh.confidence >= SURE;
  return isSure ? under(own, [layerOf(resolve(cwd, path), { mesh: resolve(cwd, borrowed.mesh.value) })]) : own;
}

/** Repairs one finding as `fix` would, and plans how a page plays the result. Takes stay whole, for the engine to cut again. */
export async function previewRepair(
  given: Project,
  { path, rule, clip, engineLayers = [] }: RepairJob,
): Promise<Repaired> {
  const own = await withFoundMesh(given, path, engineLayers);
  const engine = engineLayers.length > 0 ? { layers: engineLayers, sets: [] } : undefined;
  const places = engine && (await takePlaces(own, path, engineLayers));
  const fixed = await fixFile(own, { path, only: [rule], clip: places?.[clip ?? -1] ?? clip, engine });
  const project = engine ? under(own, engineLayers) : own;
  const file = await openBytes(project, new Uint8Array(fixed.glb), path);
  const wants = { sheets: false, reviews: true, model: true };
  const { model, reviews } = await planPictures(project, file, fixed.report, wants);
  return { ...fixed, clips: places?.map((place) => fixed.clips[place]) ?? fixed.clips, model, reviews };
}
