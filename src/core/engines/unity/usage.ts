import type { Assets } from './assets.js';
import { isBinary } from './yaml.js';

// What the game uses: all that its scenes refer to, step by step, and all that lies where a script can load it.

const SCENES = /\.(unity|prefab)$/i;
/** Assets that can refer to a model, a clip or a controller. */
const USERS = /\.(unity|prefab|controller|overrideController|asset|blendtree|playable)$/i;
/** Folders whose whole content ships, and the settings that list what is addressable or preloaded. */
const LOADABLE = /\/(Resources|StreamingAssets|AddressableAssetsData)\/|\/ProjectSettings\/ProjectSettings\.asset$/i;
/** A reference to another asset, or an addressable's entry. */
const REFERENCE = /\{fileID: *(-?\d+),\s*guid: *["']?(\w{32})|m_(?:Asset)?GUID: *(\w{32})/g;
/** Keys whose value is never a clip, at the end of the text before a reference. */
const STRUCTURE =
  / (target|m_(Mesh|Avatar|Script|SourcePrefab|ParentPrefab|CorrespondingSourceObject|PrefabParentObject)): $/;
const LONGEST_KEY = 32;

export interface Usage {
  /** Undefined where that cannot be told, as when a scene is not stored as text. */
  used?: Set<string>;
  /** The scenes and prefabs that give an Animator a controller, those in use first. */
  scenes: string[];
  /** By model, the ids in it that are referred to and may be clips. None is given for one that a script can load. */
  clipIds: Map<string, Set<string>>;
  /** The models of which a scene or prefab in use has a mesh or an instance. */
  placed: Set<string>;
}

interface Links {
  targets: { path: string; clipId?: string; places: boolean; isAddress: boolean }[];
  hasAnimator: boolean;
  isOpaque: boolean;
}

function linksOf(assets: Assets, file: string): Links {
  const text = assets.files.peek(file);
  const targets = new Map<string, Links['targets'][number]>();
  for (const { 1: id, 2: guid, 3: address, index } of text.matchAll(REFERENCE)) {
    const key = STRUCTURE.exec(text.slice(Math.max(index - LONGEST_KEY, 0), index))?.[1];
    const [clipId, places] = [key ? undefined : id, key !== undefined && key !== 'm_Avatar'];
    const tag = `${guid ?? address} ${clipId} ${places}`;
    const path = targets.has(tag) ? undefined : assets.pathOf(file, (guid ?? address).toLowerCase());
    if (path) targets.set(tag, { path, clipId, places, isAddress: address !== undefined });
  }
  return {
    targets: [...targets.values()],
    hasAnimator: SCENES.test(file) && /m_Controller(: \{fileID: *[-1-9]|\n)/.test(text),
    // Terrains and baked lighting are always binary, and play nothing.
    isOpaque: !/\.asset$/i.test(file) && (isBinary(text) || !text.includes('--- !u!')),
  };
}

/** The scenes that are switched on in the build settings; the GUID of one that is gone. */
function builtScenes(assets: Assets): string[] {
  return assets.files
    .matching(/^EditorBuildSettings\.asset$/)
    .flatMap((file) =>
      [...(assets.files.text(file) ?? '').matchAll(/enabled: 1\n +path: .*(?:\n {5}.*)*\n +guid: (\w+)/g)].flatMap(
        ([, guid]) => assets.pathOf(file, guid) ?? guid,
      ),
    );
}

export function usageOf(assets: Assets): Usage {
  const { files } = assets;
  const users = files.matching(USERS);
  const links = new Map<string, Links>();
  const linksAt = (file: string): Links => {
    const known = links.get(file) ?? linksOf(assets, file);
    links.set(file, known);
    return known;
  };
  const reachedFrom = (roots: string[]): Set<string> => {
    const reached = new Set(roots);
    for (const file of reached) {
      const avatar = assets.models.get(file)?.avatarSource;
      if (avatar) reached.add(assets.pathOf(file, avatar) ?? file);
      if (USERS.test(file) && files.find(file)) for (const { path } of linksAt(file).targets) reached.add(path);
    }
    return reached;
  };
  const loadable = [...users, ...assets.models.keys()].filter(
    (file) => LOADABLE.test(file.slice(files.folder.length)) || assets.bundled.has(file),
  );
  const built = builtScenes(assets);
  const isController = (file: string): boolean => /controller$/i.test(file);
  // A build list is stale if a scene of it is gone, or if it leads to no controller, as the template's scene does.
  const isBuilt = built.every((file) => files.find(file)) && [...reachedFrom(built)].some(isController);
  const roots = isBuilt ? built : users.filter((file) => !file.includes('/ProjectSettings/'));
  const used = reachedFrom([...roots, ...loadable]);
  const read = [...used].flatMap((file) => (links.has(file) ? [{ file, ...linksAt(file) }] : []));
  const isKnown =
    assets.isWhole && roots.some((file) => !/\.asset$/i.test(file)) && !read.some(({ isOpaque }) => isOpaque);
  const clipIds = new Map([...used].map((file) => [file, new Set<string>()]));
  const targets = read.flatMap((own) => own.targets);
  for (const { path, clipId } of targets) if (clipId) clipIds.get(path)?.add(clipId);
  // An addressable's entry names a whole model.
  const addressed = targets.flatMap(({ path, isAddress }) => (isAddress ? path : []));
  for (const file of [...loadable, ...addressed]) clipIds.delete(file);
  return {
    used: isKnown ? used : undefined,
    placed: new Set(targets.flatMap(({ path, places }) => (places ? path : []))),
    scenes: read.filter(({ hasAnimator }) => hasAnimator).map(({ file }) => file),
    clipIds: isKnown && read.some(({ file }) => /\.unity$/i.test(file)) ? clipIds : new Map(),
  };
}
