import { EXTMeshoptCompression } from '@gltf-transform/extensions';
import { account, ledgerOf } from '../../account/account.js';
import { describeOmission } from '../../account/omission.js';
import { MotionQcError } from '../../base/errors.js';
import { byteSize, listed } from '../../base/text.js';
import { tidyQuaternions } from '../../edit/quaternions.js';
import { reduceWithin, resampleWithin } from '../../edit/reduce.js';
import { sliceClip } from '../../edit/slice.js';
import { normalizeWeights } from '../../edit/weights.js';
import type { Asset, ReadOptions, ReadWarning } from '../../formats/asset.js';
import type { Clip } from '../../formats/clip.js';
import { splitContainer } from '../../formats/gltf/container.js';
import { DRACO, MESHOPT } from '../../formats/gltf/io.js';
import { validateGltf } from '../../formats/gltf/validate.js';
import { readAsset } from '../../formats/read.js';
import { writeAsset } from '../../formats/write.js';
import type { Project } from '../../gate/project.js';
import { fullTimeline } from '../../measure/deviation.js';
import { firstBrokenKey } from '../../measure/keys.js';
import { extractModel } from '../../motion/extract.js';
import { Motion } from '../../motion/motion.js';
import { animatedBounds } from '../../motion/surface.js';
import { Character } from '../../rig/character.js';

/** What decides the output, beside the source. Lengths are in millimetres. */
export interface ConvertSettings extends ReadOptions {
  tolerance: number;
  reduce?: number;
  meshopt: boolean;
}

export interface Conversion {
  glb: Uint8Array;
  errorMillimetres: number;
  clips: number;
  keysBefore: number;
  keysAfter: number;
  warnings: ReadWarning[];
  resources: [name: string, hash: string | null][];
}

export const keysIn = ({ tracks }: Clip): number => tracks.reduce((sum, { times }) => sum + times.length, 0);

export function unitWarnings({ unit }: Asset): ReadWarning[] {
  return unit && unit.evidence !== 'declared'
    ? [{ code: 'UNIT_INFERRED', message: `Read as ${unit.evidence}. --unit overrides this.` }]
    : [];
}

export async function convertFile(
  { platform }: Pick<Project, 'platform'>,
  { path, settings }: { path: string; settings: ConvertSettings },
): Promise<Conversion> {
  const asset = await readAsset(platform, path, settings);
  const { document } = asset;
  // Working out joint roles takes an eighth of a conversion, and only a reduction needs them, for hands and feet.
  const character = new Character(extractModel(asset), path, settings.reduce ? {} : { subject: 'prop' });
  const { model } = character;
  const result = { errorMillimetres: 0, clips: model.clips.length, keysBefore: 0, keysAfter: 0 };
  const clips: Clip[] = [];
  for (const source of model.clips) {
    const broken = firstBrokenKey(source);
    if (broken) {
      const message = `Clip "${source.name}" has a key of ${model.rig.names[broken.track.node]} that is not a finite number, at ${broken.time.toFixed(2)} s.`;
      throw new MotionQcError(
        'CONVERSION_INVALID',
        message,
        'Repair it with "motionqc fix", or delete that key and export again.',
      );
    }
    const start = [...source.tracks, ...source.otherTracks].reduce(
      (first, { times }) => Math.min(first, times[0]),
      source.duration,
    );
    // Events that are given by frame need the rate, to move with the keys.
    const shifted = (): Clip =>
      sliceClip({ ...source, declaredFps: fullTimeline(model, source).fps }, start, source.duration);
    const baked = tidyQuaternions(start > 0 ? shifted() : source);
    const motion = new Motion(model, baked, fullTimeline(model, baked));
    const { clip, error } = settings.reduce
      ? reduceWithin(character, motion, settings.reduce / 1000)
      : await resampleWithin(character, motion, settings.tolerance / 1000);

    const { min, max } = animatedBounds(motion);
    // Widened by the error, so that they hold the reduced clip too.
    const bounds = {
      min: min.map((value) => Math.fround(value - error)),
      max: max.map((value) => Math.fround(value + error)),
    };
    clips.push({ ...clip, declaredFps: motion.fps, bounds: bounds.min.every(Number.isFinite) ? bounds : undefined });
    result.errorMillimetres = Math.max(result.errorMillimetres, error * 1000);
    result.keysBefore += keysIn(source);
    result.keysAfter += keysIn(clip);
  }

  if (asset.bytes) normalizeWeights(document);
  let glb = await validated(await writeAsset(asset, { ...model, clips }, { fromDocument: true }));
  if (settings.meshopt) {
    // Lossless: the method that quantizes nothing itself. The validator cannot see inside, so it has run on both forms.
    if (document.getRoot().listAccessors().length > 0)
      document
        .createExtension(EXTMeshoptCompression)
        .setRequired(true)
        .setEncoderOptions({ method: EXTMeshoptCompression.EncoderMethod.QUANTIZE });
    glb = await validated(await writeAsset(asset, { ...model, clips }, { fromDocument: true, meshopt: true }));
  }
  // The document drops the extensions that it does not know, such as VRM. The file as stored keeps them, if it is valid.
  if (droppedExtensions(asset, glb).length > 0)
    glb = await validated(await writeAsset(asset, { ...model, clips }, { meshopt: settings.meshopt })).catch(() => glb);
  const leftOut = account([ledgerOf({ asset, model })], glb).flat();
  return {
    ...result,
    glb,
    warnings: [
      ...asset.warnings,
      ...unitWarnings(asset),
      ...leftOut.map((omission) => ({ code: 'LEFT_OUT', message: `It ${describeOmission(omission)}.` })),
      ...droppedExtensions(asset, glb),
      ...growth(asset, glb, settings.meshopt),
    ],
    resources: [...asset.resources.used],
  };
}

async function validated(glb: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
  const errors = (await validateGltf(glb)).filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return glb;
  const message = `The result would break the glTF specification: ${listed(
    errors.map(({ code, message: text }) => `${code} (${text})`),
    3,
  )}`;
  throw new MotionQcError(
    'CONVERSION_INVALID',
    message,
    'Mend the source and export it again. If the source is sound, please report this.',
  );
}

/** Draco and meshopt data are decoded, since the validator cannot look into them. */
function growth({ compressed, size, bytes }: Asset, glb: Uint8Array<ArrayBuffer>, meshopt: boolean): ReadWarning[] {
  if (!compressed || !bytes) return [];
  const external = (splitContainer(bytes).json.buffers ?? []).filter(({ uri }) => uri && !uri.startsWith('data:'));
  const before = external.reduce((sum, { byteLength }) => sum + byteLength, size);
  const remedy = meshopt ? 'Ship the input.' : 'Add --meshopt, or ship the input.';
  const message = `The input is compressed, and the output is larger: ${byteSize(glb.length)} against ${byteSize(before)}. ${remedy}`;
  return glb.length > before ? [{ code: 'OUTPUT_LARGER', message }] : [];
}

function droppedExtensions({ bytes }: Asset, glb: Uint8Array<ArrayBuffer>): ReadWarning[] {
  const kept = [DRACO, ...MESHOPT, ...(splitContainer(glb).json.extensionsUsed ?? [])];
  const dropped = (bytes ? (splitContainer(bytes).json.extensionsUsed ?? []) : []).filter(
    (name) => !kept.includes(name),
  );
  return dropped.length > 0
    ? [
        {
          code: 'EXTENSION_DROPPED',
          message: `Extensions are not carried over: ${listed(dropped)}. Humanoid roles are kept in the nodes’ extras.`,
        },
      ]
    : [];
}
