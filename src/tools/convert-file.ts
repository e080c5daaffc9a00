import type { Animation, Document } from '@gltf-transform/core';
import { EXTMeshoptCompression } from '@gltf-transform/extensions';
import { MotionQcError } from '../base/errors.js';
import { listed } from '../base/text.js';
import { disposeIfUnused } from '../edit/animations.js';
import { sliceClip } from '../edit/keys.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import { reduceWithin, resampleWithin } from '../edit/reduce.js';
import { normalizeWeights } from '../edit/weights.js';
import type { Asset, ReadOptions, ReadWarning } from '../formats/asset.js';
import { createAccessor } from '../formats/gltf/build.js';
import { splitContainer } from '../formats/gltf/container.js';
import { DRACO, MESHOPT, writeGlb } from '../formats/gltf/io.js';
import { validateGltf } from '../formats/gltf/validate.js';
import { addNotes } from '../formats/notes.js';
import { readAsset } from '../formats/read.js';
import { fullTimeline } from '../measure/deviation.js';
import { firstBrokenKey } from '../measure/keys.js';
import { Character } from '../measure/subject.js';
import { extractModel, sceneNodes } from '../motion/extract.js';
import type { Clip } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { animatedBounds } from '../motion/surface.js';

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

const keysIn = ({ tracks }: Clip): number => tracks.reduce((sum, { times }) => sum + times.length, 0);

export async function convertFile({
  path,
  settings,
}: {
  path: string;
  settings: ConvertSettings;
}): Promise<Conversion> {
  const asset = await readAsset(path, settings);
  const { document } = asset;
  const character = new Character(extractModel(document), path);
  const { model } = character;
  const result = { errorMillimetres: 0, clips: model.clips.length, keysBefore: 0, keysAfter: 0 };
  for (const [index, animation] of document.getRoot().listAnimations().entries()) {
    const source = model.clips[index];
    const broken = firstBrokenKey(source);
    if (broken) {
      const message = `Clip "${source.name}" has a key of ${model.rig.names[broken.track.node]} that is not a finite number, at ${broken.time.toFixed(2)} s.`;
      throw new MotionQcError(
        'CONVERSION_INVALID',
        message,
        'Repair it with "motionqc fix", or delete that key and export again.',
      );
    }
    const start =
      source.unboundTracks > 0
        ? 0
        : source.tracks.reduce((first, { times }) => Math.min(first, times[0]), source.duration);
    const baked = tidyQuaternions(start > 0 ? sliceClip(source, start, source.duration) : source);
    const motion = new Motion(model, baked, fullTimeline(model, baked));
    const { clip, error } = settings.reduce
      ? reduceWithin(character, motion, settings.reduce / 1000)
      : await resampleWithin(character, motion, settings.tolerance / 1000);
    storeKeys(document, animation, clip);
    const { min, max } = animatedBounds(motion);
    // Widened by the error, so that they hold the reduced clip too.
    const bounds = {
      min: min.map((value) => Math.fround(value - error)),
      max: max.map((value) => Math.fround(value + error)),
    };
    addNotes(animation, { fps: motion.fps, bounds: bounds.min.every(Number.isFinite) ? bounds : undefined });
    result.errorMillimetres = Math.max(result.errorMillimetres, error * 1000);
    result.keysBefore += keysIn(source);
    result.keysAfter += keysIn(clip);
  }

  if (asset.bytes) normalizeWeights(document);
  let glb = await validated(document);
  if (settings.meshopt) {
    // Lossless: the method that quantizes nothing itself. The validator cannot see inside, so it has run on both forms.
    document
      .createExtension(EXTMeshoptCompression)
      .setRequired(true)
      .setEncoderOptions({ method: EXTMeshoptCompression.EncoderMethod.QUANTIZE });
    glb = await validated(document);
  }
  const unit =
    asset.unit && asset.unit.evidence !== 'declared'
      ? [{ code: 'UNIT_INFERRED', message: `Read as ${asset.unit.evidence}. --unit overrides this.` }]
      : [];
  return {
    ...result,
    glb,
    warnings: [...asset.warnings, ...unit, ...droppedExtensions(asset)],
    resources: [...asset.resources.used],
  };
}

/** Gives each channel its track's keys. Accessors may be shared, so they are replaced and never edited. */
function storeKeys(document: Document, animation: Animation, { tracks }: Clip): void {
  const nodes = sceneNodes(document);
  const inputs = new Map<string, ReturnType<typeof createAccessor>>();
  for (const channel of animation.listChannels()) {
    const track = tracks.findLast(
      ({ node, path }) => nodes[node] === channel.getTargetNode() && path === channel.getTargetPath(),
    );
    const sampler = channel.getSampler();
    const [input, output] = [sampler?.getInput(), sampler?.getOutput()];
    if (
      !track ||
      !sampler ||
      !input ||
      !output ||
      (input.getArray() === track.times && output.getArray() === track.values)
    )
      continue;
    const key = Buffer.from(track.times.buffer, track.times.byteOffset, track.times.byteLength).toString('latin1');
    if (!inputs.has(key)) inputs.set(key, createAccessor(document, 'SCALAR', track.times.slice()));
    // Two channels may share a sampler and be reduced differently.
    const own = sampler.listParents().length > 2 ? sampler.clone() : sampler;
    if (own !== sampler) animation.addSampler(channel.setSampler(own).getSampler() as typeof own);
    own.setInput(inputs.get(key) ?? null).setOutput(createAccessor(document, output.getType(), track.values.slice()));
    for (const old of [input, output]) disposeIfUnused(old);
  }
}

async function validated(document: Document): Promise<Uint8Array> {
  const glb = await writeGlb(document);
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

function droppedExtensions({ bytes, document }: Asset): ReadWarning[] {
  const kept = [
    DRACO,
    ...MESHOPT,
    ...document
      .getRoot()
      .listExtensionsUsed()
      .map(({ extensionName }) => extensionName),
  ];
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
