import { matchesName } from '../base/globs.js';
import { lazy } from '../base/lazy.js';
import { displayPath } from '../base/paths.js';
import type { Layer } from '../config/config.js';
import { layersFor, mergeLayers, readOptionsFor, type Settings } from '../config/settings.js';
import { bindClip, planBinding, requireSameHierarchy } from '../edit/bind.js';
import { withTracks } from '../edit/keys.js';
import { splitTakes } from '../edit/split.js';
import type { Asset } from '../formats/asset.js';
import type { Clip } from '../formats/clip.js';
import { parseAsset, readAsset } from '../formats/read.js';
import { firstBrokenKey, trackMoves } from '../measure/keys.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { extractModel } from '../motion/extract.js';
import type { Model } from '../motion/model.js';
import { readClipName } from '../profile/clip-name.js';
import { bodiesOf } from '../rig/bodies.js';
import { bodyOf } from '../rig/body.js';
import { Character, type CharacterFacts } from '../rig/character.js';
import { loadRigMap } from '../rig/rig-map.js';
import { type OpenStore, openStore, type PlayedBy } from './open-store.js';
import { type Project, readReference } from './project.js';

/** A file that has been read and given its settings. */
export interface OpenFile {
  asset: Asset;
  /** The file's own content. */
  model: Model;
  /** Its clips are ranges, and so not those that its bytes hold. */
  isCut?: boolean;
  /** What is measured and shown: the file, or the lent mesh playing the file's clips. */
  character: Character;
  /** The file's further characters, each judged in the clips that move it. */
  others: Character[];
  /** The file that the character's nodes and meshes are in. */
  body: Asset;
  layers: Layer[];
}

/** Clips in an engine's own file are opened as `set` plays them. */
export async function openFile(project: Project, path: string, set?: PlayedBy): Promise<OpenFile> {
  const store = await openStore(project, path, set);
  if (store) return openAsset(project, store.asset, store.body);
  return openAsset(project, await readAsset(project.platform, path, readOptionsFor(project.config, path)));
}

/** Opens a model that is not yet written, under the name and settings of `path`. */
export async function openBytes(project: Project, bytes: Uint8Array<ArrayBuffer>, path: string): Promise<OpenFile> {
  return openAsset(project, await parseAsset(project.platform, bytes, path, readOptionsFor(project.config, path)));
}

export async function openAsset(project: Project, read: Asset, player?: OpenStore['body']): Promise<OpenFile> {
  const layers = layersFor(project.config, read.path);
  const { mesh, size, subject, rigMap, engineRoles, props, ranges, stored } = mergeLayers(layers);
  const extracted = withMeshAsShown(extractModel(read), mergeLayers(layers));
  const whole = project.bodies?.recognise(extracted) ?? extracted;
  const { model, warnings } = splitTakes(whole, ranges);
  const asset = { ...read, warnings: [...read.warnings, ...warnings] };
  const borrows = mesh && model.parts.length === 0 && model.clips.length > 0;
  const own = player ? { ...player, model: playing(player.model, model) } : { asset, model };
  const shown = borrows && !player ? await lendMesh(project, model, asset.path, mesh) : own;
  const facts: CharacterFacts = {
    size,
    // A scene's own nodes, with no skeleton among them, are a door or a lift.
    subject: subject ?? (stored && shown.model.skins.length + shown.model.parts.length === 0 ? 'prop' : undefined),
    engineRoles,
    rigMap: rigMap ? loadRigMap(project.platform, rigMap) : undefined,
    isProp: props === undefined ? undefined : (name) => matchesName(props, name),
  };
  // What settings say of the character is about the first.
  const [character, ...others] = bodiesOf(shown.model).map(
    (body, at) => new Character(body.model, asset.path, at === 0 ? facts : { isProp: facts.isProp }, body.name),
  );
  return { asset, model, character, others, body: shown.asset, layers, isCut: model !== whole };
}

/** Without what an engine does not take from the file's meshes. */
function withMeshAsShown(model: Model, { character, dropsNormals }: Settings): Model {
  if (character?.replacesMesh) return { ...model, parts: [] };
  if (!dropsNormals) return model;
  const parts = model.parts.map((part) => ({
    ...part,
    normals: dropsNormals === 'all' ? undefined : part.normals,
    morphNormals: undefined,
  }));
  return { ...model, parts };
}

/** A body with the clips of a model that has its very nodes. Without a skin, its joints are those that they move. */
const playing = (body: Model, { rig, clips }: Model): Model => ({
  ...body,
  clips,
  rig: body.skins.length > 0 ? body.rig : { ...body.rig, joints: rig.joints },
});

async function lendMesh(
  project: Project,
  model: Model,
  path: string,
  meshPath: string,
): Promise<{ asset: Asset; model: Model }> {
  const { asset, model: body } = await readReference(project, 'mesh', meshPath);
  const binding = planBinding(model, body);
  requireSameHierarchy(binding, body, displayPath(project.config.cwd, meshPath), path);
  const bound = model.clips.map((clip) => bindClip(model, clip, body, binding));
  return { asset, model: { ...body, clips: bound.map((clip) => withTracks(clip, clip.tracks)) } };
}

/** The characters that a clip moves; the first, if it moves none. */
export function movedBy({ character, others }: Pick<OpenFile, 'character' | 'others'>, { tracks }: Clip): Character[] {
  if (others.length === 0) return [character];
  const moving = tracks.filter(trackMoves);
  const isMoved = (own: Character): boolean =>
    moving.some(({ node }) => bodyOf(own).drivers.has(node) || own.model.parts.some((part) => part.node === node));
  const moved = [character, ...others].filter(isMoved);
  return moved.length > 0 ? moved : [character];
}

export interface OpenClip {
  clip: SampledClip;
  settings: Settings;
}

const isPlayable = lazy((clip: Clip): boolean => !firstBrokenKey(clip));
const openClipsOf = lazy((_: Character) => new WeakMap<Clip, OpenClip>());

/** A clip with the settings that match its name, or the name that its file gives it. Each is sampled once. */
export function openClip({ character, layers }: Pick<OpenFile, 'character' | 'layers'>, keys: Clip): OpenClip {
  const known = openClipsOf(character).get(keys);
  if (known) return known;
  const settings = mergeLayers(layers, [keys.name, readClipName(character, keys).text]);
  const { clips } = character.model;
  // An edited clip stands in for the one of its name.
  const own = clips.includes(keys) ? keys : clips.find(({ name }) => name === keys.name);
  const siblings = (): SampledClip[] =>
    clips
      .filter((other) => other !== own && isPlayable(other))
      .map((other) => openClip({ character, layers }, other).clip);
  const opened = { clip: new SampledClip(character, keys, settings, undefined, siblings), settings };
  openClipsOf(character).set(keys, opened);
  return opened;
}

/** Whether one of the globs matches a clip's name, or the name that its file gives it. With none, every clip is kept. */
export function isKept({ character }: OpenFile, clip: Clip, keep?: string[]): boolean {
  return !keep || matchesName(keep, clip.name, readClipName(character, clip).text);
}
