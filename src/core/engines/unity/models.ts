import { parse } from 'pathe';
import type { Layer } from '../../config/config.js';
import type { ImportedRange } from '../../edit/split.js';
import type { TakeList } from '../../formats/take-list.js';
import type { EngineRoles } from '../../rig/character.js';
import type { ClipUse } from '../../states/state-set.js';
import { layerOf, type ProjectFiles } from '../project-files.js';
import { rolesIn } from './avatar.js';
import { factsOf, type Root, useOf } from './clip-settings.js';
import { maskOf } from './masks.js';
import { CLIP_CLASS, type Fields, fieldsIn, isOn, listIn, numberIn, parseYaml, referenceIn, textIn } from './yaml.js';

/** ModelImporterAnimationType and WrapMode. */
const [NO_RIG, LEGACY, HUMANOID, WRAP_LOOP, WRAP_PING_PONG] = ['0', '1', '3', '2', '4'];
/** Before Unity 2019, a model's clips had the ids 7400000, 7400002 and so on. */
const FIRST_CLIP_ID = 7_400_000;
/** Importers older than this have no "Convert Units", and take a file's units as metres. */
const FIRST_WITH_FILE_SCALE = 16;

const OUTSIDE_RANGES = 'Unity does not import it, since none of the model’s clips is cut from it';

/** A model as its .meta file has Unity import it. */
export interface ImportedModel {
  file: string;
  isHumanoid: boolean;
  isLegacy: boolean;
  /** It is Unity's own importer that reads it, and gives its clips their ids. */
  hasKnownIds: boolean;
  scale: number;
  roles: EngineRoles;
  /** The GUID of the model whose avatar it copies. */
  avatarSource?: string;
  layers: Layer[];
  /** Their names here. Where none is defined, it opens the model for its takes. */
  listClips(): Promise<string[]>;
  /** The clip with a file id, once they are listed. One that the model lacks has a name that matches nothing. */
  clipWith(id: string): ClipUse;
}

type Hash = (text: string) => bigint;

/** The names that the importer has recorded for its clips' ids, in either form. */
function recordedNames(importer: Fields): Map<string, string> {
  const current = listIn(importer.internalIDToNameTable).map(({ first, second }) => [
    fieldsIn(first)[CLIP_CLASS],
    second,
  ]);
  const older = Object.entries(fieldsIn(importer.fileIDToRecycleName)).filter(([id]) => /^74\d{5}$/.test(id));
  return new Map([...current, ...older].map(([id, name]) => [textIn(id), textIn(name)]));
}

/** By "Scale Factor", and without "Convert Units" also by taking the file's unit for a metre. */
async function scaleOf(files: ProjectFiles, file: string, importer: Fields): Promise<number> {
  const { globalScale, useFileScale } = fieldsIn(importer.meshes);
  const converts =
    useFileScale === undefined
      ? numberIn(importer.serializedVersion, Infinity) >= FIRST_WITH_FILE_SCALE
      : isOn(useFileScale);
  const listing = converts ? undefined : await files.takes(file);
  const scale = Math.abs(numberIn(globalScale, 1) || 1) / (typeof listing === 'object' ? listing.unit : 1);
  // Unity stores single precision: 0.01 as .00999999978.
  return Number(scale.toPrecision(6));
}

/** Of Import, Calculate and None, only the first, which is 0, takes the file's. */
function normalsDroppedBy({ tangentSpace }: Fields): Layer['dropsNormals'] {
  const { normalImportMode, blendShapeNormalImportMode } = fieldsIn(tangentSpace);
  return numberIn(normalImportMode) > 0 ? 'all' : numberIn(blendShapeNormalImportMode) > 0 ? 'morphs' : undefined;
}

/** A generic rig has root motion only from the node that is named for it. A legacy one has none. */
function rootOf(importer: Fields): Root {
  if (importer.animationType === HUMANOID) return 'body';
  if (importer.animationType === LEGACY) return 'none';
  if (textIn(fieldsIn(importer.animations).motionNodeName)) return 'motion node';
  return textIn(fieldsIn(importer.humanDescription).rootMotionBoneName) ? 'node' : 'none';
}

function clipSettings(clip: Fields, importer: Fields): Partial<Layer> {
  if (importer.animationType === LEGACY) {
    const mode = numberIn(clip.wrapMode) ? clip.wrapMode : fieldsIn(importer.animations).animationWrapMode;
    return mode === WRAP_LOOP ? { isWrapped: true } : mode === WRAP_PING_PONG ? { cycle: 'ping-pong' } : {};
  }
  const mask = maskOf(clip.bodyMask, clip.transformMask, importer.animationType === HUMANOID);
  return { ...factsOf(clip, rootOf(importer)), ...(mask && { masks: [mask] }) };
}

/** Why a model's takes are not imported, if they are not. */
function whyNotAnimated({ importAnimation, animationType }: Fields): string | undefined {
  if (importAnimation === '0') return 'Unity does not import it, since Import Animation is off';
  return animationType === NO_RIG ? 'Unity does not import it, since the Animation Type is None' : undefined;
}

function rangeSettings(defined: Fields[]): Partial<Layer> {
  const ranges = defined.map(({ name, takeName, firstFrame, lastFrame }): [string, ImportedRange] => [
    textIn(name),
    {
      take: textIn(takeName),
      frames: lastFrame === undefined ? undefined : [numberIn(firstFrame), numberIn(lastFrame)],
    },
  ]);
  const importedFrames = ranges.flatMap(([, { frames = [] }]) => frames);
  return { ranges: Object.fromEntries(ranges), importedFrames };
}

interface Candidate {
  /** The id that is stored with it, if one is. */
  id?: string;
  name: string;
  /** Another name that its id may have been made from. */
  formerName?: string;
  motion: ClipUse;
}

function definedClips(file: string, defined: Fields[], root: Root): Candidate[] {
  return defined.map((clip) => {
    const name = textIn(clip.name);
    return {
      id: numberIn(clip.internalID) ? textIn(clip.internalID) : undefined,
      name,
      formerName: textIn(clip.takeName),
      motion: { clip: name, file, ...useOf(clip, root) },
    };
  });
}

/** With no clips defined, each take is one, and plays once. The only take of "hero@walk.fbx" is named "walk". */
function defaultClips(file: string, { takes }: TakeList, root: Root): Candidate[] {
  const suffix = takes.length === 1 ? /@(.+)/.exec(parse(file).name)?.[1] : undefined;
  return takes.map(({ name }) => ({
    name: suffix ?? name,
    formerName: name,
    motion: { clip: name, file, ...useOf({}, root) },
  }));
}

/** Finds a clip by the id stored with it, by the name recorded for the id, or by the hash of its name. */
function clipWith(id: string, candidates: Candidate[], recorded: Map<string, string>, hash: Hash): ClipUse | undefined {
  const isItsName = (name = ''): boolean =>
    recorded.has(id)
      ? recorded.get(id) === name
      : String(BigInt.asIntN(64, hash(`Type:AnimationClip->${name}0`))) === id;
  const found =
    candidates.find((own) => own.id === id) ??
    candidates.find(({ name }) => isItsName(name)) ??
    candidates.find((own) => !own.id && isItsName(own.formerName)) ??
    (recorded.size === 0 ? candidates[(Number(id) - FIRST_CLIP_ID) / 2] : undefined);
  return found?.motion;
}

/** `hash` is xxHash64. */
export async function importModel(files: ProjectFiles, file: string, meta: string, hash: Hash): Promise<ImportedModel> {
  const text = files.text(meta) ?? '';
  const { ModelImporter } = parseYaml(files, { file: meta }, text);
  const importer = fieldsIn(ModelImporter);
  const isAnimated = !whyNotAnimated(importer);
  const defined = listIn(fieldsIn(importer.animations).clipAnimations).filter(({ name }) => isAnimated && textIn(name));
  const root = rootOf(importer);
  const isLegacy = importer.animationType === LEGACY;
  // The clips that are cut from a take replace it, so whatever else the file has is not imported.
  const evidence = whyNotAnimated(importer) ?? (defined.length > 0 ? OUTSIDE_RANGES : undefined);
  const layers = [
    ...(evidence ? [layerOf(file, { unplayed: { evidence, confidence: 1 } })] : []),
    ...defined.map((clip) => layerOf(file, { ...clipSettings(clip, importer), unplayed: false }, textIn(clip.name))),
  ];
  if (defined.length > 0) layers.push(layerOf(file, rangeSettings(defined)));
  else if (ModelImporter && isAnimated && !isLegacy) layers.push(layerOf(file, factsOf({}, root)));
  const scale = await scaleOf(files, file, importer);
  if (scale !== 1) layers.push(layerOf(file, { scale }));
  const dropsNormals = normalsDroppedBy(importer);
  if (dropsNormals) layers.push(layerOf(file, { dropsNormals }));
  if (root === 'body' && !isOn(fieldsIn(importer.humanDescription).hasTranslationDoF))
    layers.push(layerOf(file, { onlyTurns: true }));
  const roles = root === 'body' ? rolesIn(files, meta, text) : [];
  if (roles.length > 0) layers.push(layerOf(file, { engineRoles: roles }));
  let candidates = definedClips(file, defined, root);
  let unknown = ModelImporter ? undefined : 'its model has an importer of its own, whose ids are not known';
  const recorded = recordedNames(importer);
  return {
    file,
    isHumanoid: root === 'body',
    isLegacy,
    hasKnownIds: ModelImporter !== undefined,
    scale,
    roles,
    avatarSource: referenceIn(importer.lastHumanDescriptionAvatarSource)?.guid,
    layers,
    async listClips() {
      const listing = defined.length === 0 && isAnimated ? await files.takes(file) : undefined;
      if (typeof listing === 'object') candidates = defaultClips(file, listing, root);
      else unknown = listing ?? unknown;
      return candidates.map(({ motion }) => motion.clip);
    },
    clipWith(id) {
      const clip = recorded.get(id) ?? `fileID ${id}`;
      // A take of the recorded name may be in the file, and still not be this clip.
      const isShadowed = recorded.has(id) && (!isAnimated || candidates.some(({ motion }) => motion.clip === clip));
      const lacking = isShadowed ? `${clip} (fileID ${id})` : clip;
      return clipWith(id, candidates, recorded, hash) ?? (unknown ? { clip, unknown } : { clip: lacking, file });
    },
  };
}
