import { mkdir, stat } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { MotionQcError, messageOf } from '../core/base/errors.js';
import { isDirectory } from './platform.js';

/** Writes a whole file or nothing, creating its folder. */
export async function writeOutput(path: string, data: string | Uint8Array): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    const content = typeof data === 'string' ? data : Buffer.from(data.buffer, data.byteOffset, data.byteLength);
    await writeFileAtomic(path, content, { fsync: false });
  } catch (error) {
    throw new MotionQcError(
      'OUTPUT_FAILED',
      `Could not write ${path}: ${messageOf(error)}`,
      'Check that the folder is writable and the disk is not full, or choose another place with --out.',
    );
  }
}

export const jsonFileText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeOutput(path, jsonFileText(value));
}

/** Compares by inode, so links and case-insensitive disks cannot hide that an output is an input. */
export async function refuseOverwrite(outputs: readonly string[], inputs: readonly string[]): Promise<void> {
  const identity = (path: string): Promise<string | undefined> =>
    stat(path, { bigint: true }).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => undefined,
    );
  const taken = new Set(await Promise.all(inputs.map(identity)));
  const output = outputs[(await Promise.all(outputs.map(identity))).findIndex((target) => target && taken.has(target))];
  if (output) {
    throw new MotionQcError(
      'OUTPUT_IS_INPUT',
      `The output ${output} is one of the inputs, and inputs are never overwritten.`,
      'Choose another place with --out.',
    );
  }
}

/** The endings of models, whether or not motionqc reads them. A folder's name may hold a dot too, so they are listed. */
const MODEL_ENDING = /\.(glb|gltf|vrma?|fbx|bvh|obj|dae|usd[acz]?|abc|blend|m[ab]|max|3ds|stl|ply|anim|vmd|pmx|c3d)$/i;
const WRITTEN_ENDING = /\.(glb|vrma?|fbx|bvh)$/i;
export const ENDINGS_HINT = 'Give a path that ends in .glb, .fbx or .bvh';
const DOCUMENT_ENDING = /\.(json|html?|md|xml|sarif|txt|csv|png|zip)$/i;

/** The name of a file would make a folder of that name. */
function refuseEnding(ending: RegExp, out: string, hint: string): void {
  if (ending.test(out) && !isDirectory(out))
    throw new MotionQcError('USAGE', `--out names the file ${out}, which this command cannot write.`, hint);
}

/** A report's folder may well be named after the model that it is about. */
export function vetFolderOutput(out: string): void {
  refuseEnding(DOCUMENT_ENDING, out, 'Give a folder, into which the report’s files go.');
}

/** Whether an output that may be a model or a folder is a model. One in a format that is not written is refused. */
export function namesModel(out: string): boolean {
  if (WRITTEN_ENDING.test(out)) return true;
  for (const ending of [MODEL_ENDING, DOCUMENT_ENDING]) refuseEnding(ending, out, `${ENDINGS_HINT}, or a folder.`);
  return false;
}

/** For an output that is text, which must not take a model's place. */
export async function vetTextOutput(out: string, inputs: string[]): Promise<void> {
  await refuseOverwrite([out], inputs);
  if (MODEL_ENDING.test(out))
    throw new MotionQcError('USAGE', `The result is text, and --out names the model ${out}.`, 'Give another name.');
}

/** Checked before the work starts, so that none is wasted. */
export async function vetModelOutput(out: string, inputs: string[]): Promise<void> {
  await refuseOverwrite([out], inputs);
  if (!WRITTEN_ENDING.test(out))
    throw new MotionQcError(
      'USAGE',
      `--out names ${out}, which is in no format that motionqc writes.`,
      `${ENDINGS_HINT}.`,
    );
}

const VRM_EXTENSIONS: Record<string, string[] | undefined> = { vrm: ['VRM', 'VRMC_vrm'], vrma: ['VRMC_vrm_animation'] };

/** The ending for a model made from `input`: a VRM or VRMA stays one. */
export function modelEnding(input: string): string {
  return /\.vrma?$/i.exec(input)?.[0].toLowerCase() ?? '.glb';
}

/** A file named .vrm or .vrma that is a plain GLB would be refused by every player of those. */
export async function requireSameKind(out: string, glb: Uint8Array): Promise<void> {
  const ending = extname(out).slice(1).toLowerCase();
  const needed = VRM_EXTENSIONS[ending];
  if (!needed) return;
  const { json } = (await import('../core/formats/gltf/container.js')).splitContainer(glb as Uint8Array<ArrayBuffer>);
  if (needed.some((name) => json.extensions?.[name])) return;
  throw new MotionQcError(
    'USAGE',
    `--out names ${out}, and the result is no ${ending.toUpperCase()}. Nothing was written.`,
    'Give a path that ends in .glb.',
  );
}

/** `resources` are the files that `input` reads, by their paths from it. */
export async function writeModel(out: string, glb: Uint8Array, input: string, resources: string[] = []): Promise<void> {
  await refuseOverwrite(
    [out],
    resources.map((name) => resolve(dirname(input), name)),
  );
  await requireSameKind(out, glb);
  await writeOutput(out, glb);
}
