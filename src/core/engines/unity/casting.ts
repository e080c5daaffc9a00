import type { TakeList } from '../../formats/take-list.js';
import type { ClipUse } from '../../states/state-set.js';
import type { Assets } from './assets.js';
import type { OwnClip } from './own-clips.js';
import type { Cast } from './scenes.js';

// Chooses the model on which a controller is judged, and puts the controller's own clips on it.

/** The share of the nodes that clips move which a model must have to be theirs. */
const LEAST_SHARE = 0.5;
/** So many nodes, by their names alone, tell a model that no Animator is known to have. */
const LEAST_NAMES = 2;

const UNBOUND = 'it moves nothing in the model that the controller is played on';

export interface Casting {
  character?: string;
  /** The engine moves the clips onto it as a humanoid's. */
  retargets: boolean;
  /** Its clips move things that have no skeleton. */
  movesObjects: boolean;
}

const leafOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

async function firstWhere(
  { files }: Assets,
  models: Iterable<string>,
  test: (listing: TakeList) => boolean,
): Promise<string | undefined> {
  for (const model of new Set(models)) {
    const listing = await files.takes(model);
    if (typeof listing === 'object' && test(listing)) return model;
  }
  return undefined;
}

function countIn({ nodes }: TakeList, names: string[]): number {
  const own = new Set(nodes);
  return names.filter((name) => own.has(name)).length;
}

/** The Animator's own model; or with none known, the avatar's of the clips, or for muscles alone any humanoid. */
function humanoidFor(assets: Assets, cast: string[], files: string[]): Promise<string | undefined> {
  const isHumanoid = (model: string): boolean => assets.models.get(model)?.isHumanoid === true;
  const avatars = files.flatMap((file) => assets.avatarOf(file) ?? []);
  const any = files.length + cast.length === 0 ? [...assets.models.keys()] : [];
  return firstWhere(assets, [...cast, ...avatars, ...files, ...any].filter(isHumanoid), ({ hasSkin }) => hasSkin);
}

/** The first model that has the nodes which the clips move. */
async function modelFor(
  assets: Assets,
  cast: Cast | undefined,
  files: string[],
  own: OwnClip[],
): Promise<string | undefined> {
  const listing = files[0] === undefined ? undefined : await assets.files.takes(files[0]);
  const names =
    typeof listing === 'object' ? listing.nodes : [...new Set(own.flatMap(({ paths }) => paths.map(leafOf)))];
  const moved = names.filter(Boolean);
  const fits = (least: number) => (model: TakeList) =>
    model.hasMesh && countIn(model, moved) >= Math.max(LEAST_SHARE * moved.length, least);
  const near = [...(cast?.models ?? []), ...files.flatMap((file) => assets.avatarOf(file) ?? []), ...files];
  const found = await firstWhere(assets, near, fits(1));
  if (found || cast || files.length > 0 || moved.length === 0) return found;
  return firstWhere(assets, assets.models.keys(), (model) => fits(model.hasSkin ? 1 : LEAST_NAMES)(model));
}

/** `own` has the clip of each use that is no model's. A use that cannot be played on the character is marked so. */
export async function castController(
  assets: Assets,
  cast: Cast | undefined,
  uses: ClipUse[],
  own: Map<ClipUse, OwnClip>,
): Promise<Casting> {
  const files = [...new Set(uses.flatMap((use) => (own.has(use) ? [] : (use.file ?? []))))];
  const clips = [...new Set(uses.flatMap((use) => (use.file && own.get(use)) || []))];
  const retargets =
    clips.some(({ moves }) => moves === 'muscles') || files.some((file) => assets.models.get(file)?.isHumanoid);
  const character = await (retargets
    ? humanoidFor(assets, cast?.models ?? [], files)
    : modelFor(assets, cast, files, clips));
  const model = character ?? files.find((file) => !retargets || assets.models.get(file)?.isHumanoid);
  const listing = model === undefined ? undefined : await assets.files.takes(model);
  const isBound = ({ moves, paths }: OwnClip): boolean =>
    typeof listing === 'object'
      ? moves === 'muscles' || countIn(listing, paths.map(leafOf)) > 0
      : !retargets || moves === 'muscles';
  for (const [use, clip] of own)
    if (use.file && !isBound(clip)) Object.assign(use, { file: undefined, unknown: UNBOUND });
  const { scale = 1, roles } = assets.models.get(model ?? '') ?? {};
  if (model && typeof listing === 'object')
    assets.ownClips.playOn(clips.filter(isBound), {
      model,
      hasSkin: listing.hasSkin,
      topScale: listing.topScale * scale,
      roles,
    });
  else assets.ownClips.playAlone(clips.filter(isBound));
  const movesObjects = !retargets && (typeof listing === 'object' ? !listing.hasJoints : clips.length > 0);
  return { character: typeof listing === 'object' ? model : undefined, retargets, movesObjects };
}
