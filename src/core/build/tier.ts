import type { ImageCodec } from '../base/platform.js';
import type { Clip } from '../formats/clip.js';
import { costsOf } from '../measure/costs.js';
import type { Model } from '../motion/model.js';
import type { Character } from '../rig/character.js';
import { scaleOf, sizeOf } from '../rig/size.js';
import { type Anchors, nearestPoints, sameVertices } from './anchors.js';
import { type Draft, modelOf, writeDraft } from './draft.js';
import { limitInfluences } from './influences.js';
import { reduceKeys } from './keys.js';
import { quantizeKeys, quantizeMeshes } from './quantize.js';
import { weldAndOrder } from './reindex.js';
import type { Measured, Step } from './results.js';
import type { Tier } from './settings.js';
import { simplify } from './simplify.js';
import { type Shift, surfaceShift } from './surface-shift.js';
import { limitTextures } from './textures.js';

/** Millimetres, on a 1.75 m character, for a tier that gives up triangles and names no tolerance. */
const DEFAULT_TOLERANCE = 1;

export interface TierInput {
  draft: Draft;
  /** The draft as it stands, with what the config says of it. */
  character: Character;
  /** Names of the clips that the tier is measured on, but which another file holds. */
  external: string[];
  images?: ImageCodec;
}

export interface MadeTier extends Measured {
  glb: Uint8Array<ArrayBuffer>;
  /** The clips that it plays, if it does not hold them all. */
  played?: Clip[];
}

/** To three digits, and to a micrometre: less is the noise of floats. */
export const millimetres = (metres: number): number => Number((Math.round(metres * 1e6) / 1000).toPrecision(3));

export function stepOf(step: Step['step'], bytesSaved: number, { most, mean }: Shift = { most: 0, mean: 0 }): Step {
  return { step, bytesSaved, movedMillimetres: millimetres(most), meanMillimetres: millimetres(mean) };
}

/** Applies a tier's steps one at a time, and measures each. */
export async function makeTier({ draft, character, external, images }: TierInput, tier: Tier): Promise<MadeTier> {
  const { document } = draft.asset;
  const isOwn = ({ name }: Clip): boolean => !external.includes(name);
  const editOwn = (edit: (clips: Clip[]) => Clip[]): void => {
    const edited = edit(draft.clips.filter(isOwn));
    draft.clips = draft.clips.map((clip) => (isOwn(clip) ? (edited.shift() as Clip) : clip));
  };
  const write = (meshopt = false): Promise<MadeTier['glb']> =>
    writeDraft({ ...draft, clips: draft.clips.filter(isOwn) }, { meshopt });

  const steps: Step[] = [];
  let [glb, model] = [await write(), modelOf(draft)];
  /** Without `anchor`, the step cannot move the surface. */
  const apply = async (
    step: Step['step'],
    change: () => unknown,
    anchor?: (before: Model, after: Model) => Anchors[],
  ): Promise<Anchors[] | undefined> => {
    const [before, bytes] = [model, glb.length];
    await change();
    [glb, model] = [await write(step === 'meshopt'), modelOf(draft)];
    const anchors = anchor?.(before, model);
    steps.push(stepOf(step, bytes - glb.length, anchors && surfaceShift(before, model, anchors)));
    return anchors;
  };

  const { triangles = Infinity, influences = Infinity, textureSize, textureFormat, meshopt } = tier;
  const costs = costsOf(model, document, glb.length);
  const simplifies = costs.triangles > triangles;
  const tolerance = (tier.tolerance ?? (simplifies ? DEFAULT_TOLERANCE * scaleOf(character) : 0)) / 1000;
  const size = sizeOf(character).value;

  if (simplifies || meshopt) await apply('weld', () => weldAndOrder(document));
  const start = model;
  const anchors = simplifies
    ? await apply('triangles', () => simplify(draft, size, triangles), nearestPoints)
    : undefined;
  if (costs.influences > influences)
    await apply('influences', () => limitInfluences(document, influences), sameVertices);
  if (images && (textureFormat || costs.textureSize > (textureSize ?? Infinity)))
    await apply('textures', () => limitTextures(document, images, textureSize, textureFormat));
  if (tolerance > 0 && draft.clips.some(isOwn))
    await apply('keys', () => editOwn((clips) => reduceKeys(character, clips, tolerance, meshopt)), sameVertices);
  const quantize = (): void => {
    quantizeMeshes(document, model, size, simplifies);
    editOwn((clips) => clips.map((clip) => quantizeKeys(model, clip, size, tolerance)));
  };
  if (meshopt) await apply('meshopt', quantize, sameVertices);

  const moving = steps.flatMap(({ movedMillimetres }) => movedMillimetres || []);
  const movedMillimetres =
    moving.length > 1 ? millimetres(surfaceShift(start, model, anchors ?? sameVertices(start)).most) : (moving[0] ?? 0);
  return {
    glb,
    steps,
    movedMillimetres,
    costs: costsOf(model, document, glb.length),
    played: external.length > 0 ? draft.clips : undefined,
  };
}
