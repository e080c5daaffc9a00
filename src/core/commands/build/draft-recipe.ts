// A first recipe for a folder, from what each of its files holds. It is a draft for its team to correct.

import { basename, dirname, extname, parse } from 'pathe';
import { highest } from '../../base/series.js';
import { openFile } from '../../gate/open.js';
import { type Project, withoutSettings } from '../../gate/project.js';
import { trackMoves } from '../../measure/keys.js';
import { lineage } from '../../motion/model.js';
import { surfaceOf } from '../../motion/surface.js';
import { isPropName, plainName, words } from '../../rig/names.js';
import { isHumanoid, type Role } from '../../rig/roles.js';
import type { WrittenRecipe } from './recipe.js';

/** What a file holds, as far as that decides its place in a recipe. */
export interface Survey {
  /** From the recipe's folder. */
  path: string;
  triangles: number;
  /** Plain names of its joints, and how many of them its meshes follow. */
  joints: string[];
  followed: number;
  /** Plain names of the nodes that its meshes hang under. */
  holders: string[];
  roles: Partial<Record<Role, string>>;
  isHumanoid: boolean;
  moves: boolean;
}

export interface RecipeDraft {
  recipe: WrittenRecipe;
  leftOut: { path: string; reason: string }[];
}

/** A mesh that follows this share of the joints that the body's does is a whole character, and not a garment. */
const WHOLE = 0.9;
/** Two files that share more than this of the smaller one's joints have one skeleton. */
const SAME_SKELETON = 0.5;
const CROWD_SHARE = 1 / 3;
/** Fewer triangles than this are not worth a crowd tier's loss of shape. */
const LEAST_TRIANGLES = 1000;

export async function surveyFile(project: Project, { path, shown }: { path: string; shown: string }): Promise<Survey> {
  const { model, character } = await openFile(withoutSettings(project, 'mesh', 'skeleton'), path);
  const { rig, parts, clips } = model;
  const jointAbove = (node: number): number | undefined => lineage(rig, node).find((own) => rig.joints.includes(own));
  const { clusters } = surfaceOf(model);
  return {
    path: shown,
    triangles: parts.reduce((sum, { triangles }) => sum + triangles, 0),
    joints: rig.joints.map((joint) => plainName(rig.names[joint])),
    followed: new Set(clusters.flatMap(({ node }) => jointAbove(node) ?? [])).size,
    holders: parts.flatMap(({ node }) => lineage(rig, node).slice(1)).map((node) => plainName(rig.names[node])),
    roles: Object.fromEntries([...character.roles.joints].map(([role, node]) => [role, rig.names[node]])),
    isHumanoid: isHumanoid(character.roles),
    moves: clips.some(({ tracks }) => tracks.some(trackMoves)),
  };
}

const wordsOf = ({ path }: Survey): string[] => words(parse(path).name);

function sharesSkeleton(a: Survey, b: Survey): boolean {
  const shared = a.joints.filter((name) => b.joints.includes(name));
  return shared.length > SAME_SKELETON * Math.min(a.joints.length, b.joints.length);
}

/** The files with a mesh whose skeleton the most files share, so that a stray model is not taken for the body. */
function mainModels(files: Survey[]): Survey[] {
  const models = files.filter(({ triangles }) => triangles > 0);
  const counts = models.map((model) => files.filter((file) => sharesSkeleton(model, file)).length);
  const commonest = models[counts.indexOf(Math.max(...counts))];
  return models.filter((model) => commonest.joints.length === 0 || sharesSkeleton(model, commonest));
}

/** Of the whole characters, one that is called a body; else one with no clip, since clips often come with a copy of it. */
function chooseBody(models: Survey[]): Survey | undefined {
  const most = Math.max(...models.map(({ followed }) => followed));
  const isCalledBody = (file: Survey): boolean => wordsOf(file).some((word) => /^(body|base|character)$/.test(word));
  const whole = models.filter((file) => file.followed >= (isCalledBody(file) ? most / 2 : WHOLE * most));
  const preferred = [whole.filter(isCalledBody), whole.filter(({ moves }) => !moves), whole];
  return highest(preferred.find(({ length }) => length > 0) ?? [], ({ triangles }) => triangles);
}

/** A part with no skeleton goes into a hand if it is named like something held, and else onto the head. */
function partEntry(file: Survey, { roles, joints }: Survey): NonNullable<WrittenRecipe['parts']>[number] {
  if (file.followed > 0 || file.holders.some((name) => joints.includes(name))) return file.path;
  const hand = wordsOf(file).includes('shield') ? roles.leftHand : roles.rightHand;
  return { file: file.path, attach: isPropName(parse(file.path).name) ? hand : roles.head };
}

/** Paths, with one glob for those that are all of their kind in a folder of their own. */
function asGlobs(paths: string[], all: string[]): string[] {
  const globOf = (path: string): string => `${dirname(path)}/*${extname(path)}`;
  const isWholeFolder = (path: string): boolean =>
    dirname(path) !== '.' && all.every((other) => globOf(other) !== globOf(path) || paths.includes(other));
  return [...new Set(paths.map((path) => (isWholeFolder(path) ? globOf(path) : path)))];
}

/** `all` are the paths of the folder's models, read or not. Undefined if none has a mesh. */
export function draftRecipe(files: Survey[], all: string[], folder: string): RecipeDraft | undefined {
  const body = chooseBody(mainModels(files));
  if (!body) return undefined;
  const fits = (file: Survey): boolean => (file.isHumanoid && body.isHumanoid) || sharesSkeleton(file, body);

  const [parts, clips, leftOut]: [Survey[], Survey[], RecipeDraft['leftOut']] = [[], body.moves ? [body] : [], []];
  for (const file of files.filter((own) => own !== body)) {
    const isPiece = file.triangles > 0 && file.followed < WHOLE * body.followed;
    const leave = (reason: string): number => leftOut.push({ path: file.path, reason });
    if (isPiece && !(file.moves && file.followed > 0)) parts.push(file);
    else if (file.moves && fits(file)) clips.push(file);
    else if (file.moves) leave('its clips are for another skeleton');
    else leave(file.triangles > 0 ? 'it is another whole character' : 'it has no mesh and no clip that moves');
  }

  const name = body.path.match(/^(body|base|character)\.\w+$/i) ? basename(folder) : parse(body.path).name;
  const triangles = [body, ...parts].reduce((sum, file) => sum + file.triangles, 0);
  const budget = Math.max(100 * Math.floor((CROWD_SHARE * triangles) / 100), LEAST_TRIANGLES);
  const sources = asGlobs(
    clips.map(({ path }) => path),
    all,
  );
  const recipe: WrittenRecipe = {
    version: 1,
    body: body.path,
    parts: parts.length > 0 ? parts.map((part) => partEntry(part, body)) : undefined,
    clips: clips.length > 0 ? sources.map((from) => ({ from })) : undefined,
    tiers: {
      hero: { out: `dist/${name}${/\.vrm$/i.test(body.path) ? '.vrm' : '.glb'}` },
      crowd: { out: `dist/${name}-crowd.glb`, triangles: budget, textureSize: 256, influences: 4, meshopt: true },
    },
  };
  return { recipe, leftOut };
}
