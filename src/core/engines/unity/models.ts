import { parse } from 'pathe';
import type { Layer } from '../../config/config.js';
import type { ImportedRange } from '../../edit/split.js';
import type { TakeList } from '../../formats/take-list.js';
import type { ClipUse } from '../../states/state-set.js';
import { layerOf, type ProjectFiles } from '../project-files.js';
import { type Fields, fieldsIn, isOn, listIn, numberIn, parseYaml, referenceIn, textIn } from './yaml.js';

/** ModelImporterAnimationType and WrapMode. */
const [LEGACY, HUMANOID, WRAP_LOOP, WRAP_PING_PONG] = ['1', '3', '2', '4'];
/** AnimationClip's class id. Before Unity 2019, a model's clips had the ids 7400000, 7400002 and so on. */
const CLIP_CLASS = '74';
const FIRST_CLIP_ID = 7_400_000;
/** Importers older than this have no "Convert Units", and take a file's units as metres. */
const FIRST_WITH_FILE_SCALE = 16;

/** A model as its .meta file has Unity import it. */
export interface ImportedModel {
  file: string;
  isHumanoid: boolean;
  /** The GUID of the model whose avatar it copies. */
  avatarSource?: string;
  layers: Layer[];
  /** The clip with a file id. One that the model lacks has a name that matches nothing. */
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

function loopSettings(clip: Fields, importer: Fields): Partial<Layer> {
  if (importer.animationType === LEGACY) {
    const mode = numberIn(clip.wrapMode) ? clip.wrapMode : fieldsIn(importer.animations).animationWrapMode;
    return mode === WRAP_LOOP ? { isWrapped: true } : mode === WRAP_PING_PONG ? { cycle: 'ping-pong' } : {};
  }
  // The editor calls loopBlend "Loop Pose".
  return isOn(clip.loopTime) ? { isWrapped: true, isSeamBlended: isOn(clip.loopBlend) } : { playsOnce: true };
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

/**
 * Unity stores a humanoid's pose against its root transform. The root is under the body and faces as it does, unless the
 * clip's settings base it upon "Original". An offset is taken to have been set so that the body stands and faces ahead.
 */
function rootSettings(clip: Fields): Pick<ClipUse, 'isMirrored' | 'isCentred' | 'isGrounded' | 'facesAhead'> {
  return {
    isMirrored: isOn(clip.mirror),
    isCentred: !(isOn(clip.keepOriginalPositionXZ) && isOn(clip.loopBlendPositionXZ)),
    isGrounded: !isOn(clip.keepOriginalPositionY ?? '1') || numberIn(clip.level) !== 0,
    facesAhead: !isOn(clip.keepOriginalOrientation) || numberIn(clip.orientationOffsetY) !== 0,
  };
}

function definedClips(file: string, defined: Fields[], isHumanoid: boolean): Candidate[] {
  return defined.map((clip) => {
    const name = textIn(clip.name);
    const offset = numberIn(clip.cycleOffset) || undefined;
    return {
      id: numberIn(clip.internalID) ? textIn(clip.internalID) : undefined,
      name,
      formerName: textIn(clip.takeName),
      motion: { clip: name, file, loop: isOn(clip.loopTime), offset, ...(isHumanoid && rootSettings(clip)) },
    };
  });
}

/** With no clips defined, each take is one, and plays once. The only take of "hero@walk.fbx" is named "walk". */
function defaultClips(file: string, { takes }: TakeList, isHumanoid: boolean): Candidate[] {
  const suffix = takes.length === 1 ? /@(.+)/.exec(parse(file).name)?.[1] : undefined;
  return takes.map(({ name }) => ({
    name: suffix ?? name,
    formerName: name,
    motion: { clip: name, file, loop: false, ...(isHumanoid && rootSettings({})) },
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

/** `hash` is xxHash64, given for a model that a controller refers to. */
export async function importModel(
  files: ProjectFiles,
  file: string,
  meta: string,
  hash?: Hash,
): Promise<ImportedModel> {
  const { ModelImporter } = parseYaml(files, { file: meta }, files.text(meta) ?? '');
  const importer = fieldsIn(ModelImporter);
  const isAnimated = importer.importAnimation !== '0';
  const defined = listIn(fieldsIn(importer.animations).clipAnimations).filter(({ name }) => isAnimated && textIn(name));
  const isHumanoid = importer.animationType === HUMANOID;
  const layers = defined.map((clip) => {
    const facesAhead = isHumanoid && rootSettings(clip).facesAhead;
    return layerOf(file, { ...loopSettings(clip, importer), facesAhead }, textIn(clip.name));
  });
  if (isHumanoid && defined.length === 0) layers.push(layerOf(file, { facesAhead: true }));
  if (defined.length > 0) layers.push(layerOf(file, rangeSettings(defined)));
  const scale = await scaleOf(files, file, importer);
  if (scale !== 1) layers.push(layerOf(file, { scale }));
  // Most models are never played, and are not opened.
  const listing = hash && defined.length === 0 ? await files.takes(file) : undefined;
  const candidates =
    typeof listing === 'object' ? defaultClips(file, listing, isHumanoid) : definedClips(file, defined, isHumanoid);
  const recorded = recordedNames(importer);
  const foreign = ModelImporter ? undefined : 'its model has an importer of its own, whose ids are not known';
  return {
    file,
    isHumanoid,
    avatarSource: referenceIn(importer.lastHumanDescriptionAvatarSource)?.guid,
    layers,
    clipWith(id) {
      const clip = recorded.get(id) ?? `fileID ${id}`;
      const unknown = typeof listing === 'string' ? listing : foreign;
      const lacking = candidates.some(({ motion }) => motion.clip === clip) ? `${clip} (fileID ${id})` : clip;
      return (
        (hash && clipWith(id, candidates, recorded, hash)) ?? (unknown ? { clip, unknown } : { clip: lacking, file })
      );
    },
  };
}
