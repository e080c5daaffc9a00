import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { MotionQcError } from '../core/base/errors.js';
import type { Platform } from '../core/base/platform.js';
import { withLinks } from './blend-links.js';
import { findBlender } from './find-blender.js';
import { packagePath } from './package.js';

/** The lines that blender/motionqc/problem.py writes. */
const PROBLEM = /^motionqc-export: (.*)$/gm;

type Problem = Pick<MotionQcError, 'code' | 'message' | 'hint'> & { severity: 'error' | 'warning' };

function requireBlender(path: string): string {
  const blender = findBlender();
  if (blender) return blender;
  const named = process.env.MOTIONQC_BLENDER;
  throw new MotionQcError(
    'READER_MISSING',
    `${path} can be read only by Blender, and ${named ? `MOTIONQC_BLENDER names ${named}, which is no program` : 'none was found'}.`,
    'Install Blender 3.4 or later (on Debian: apt-get install blender python3-numpy), or name its executable in MOTIONQC_BLENDER. Or check a GLB or FBX export.',
  );
}

/** The header of a file that is not compressed ends in a version, such as "v404" or "v0500". */
function savedBy(bytes: Uint8Array): string {
  const [, major, minor] = /^BLENDER.*?v0?(\d)(\d\d)/i.exec(String.fromCharCode(...bytes.subarray(0, 17))) ?? [];
  return major ? `, which Blender ${major}.${Number(minor)} saved` : '';
}

/** Its input is left open: the script ends Blender when that closes, as it does with this thread. */
function runExport(blender: string, args: string[], folder: string): Promise<{ log: string; failure?: string }> {
  const flags = ['--background', '--factory-startup', '--disable-autoexec', '-noaudio', '--python-exit-code', '1'];
  const script = ['--python', packagePath('blender/motionqc/export_main.py')];
  // Blender leaves a log in the temporary folder if it crashes.
  const env = { ...process.env, TMPDIR: folder };
  return new Promise((done) =>
    execFile(blender, [...flags, ...script, '--', ...args], { maxBuffer: Infinity, env }, (error, log) =>
      done({ log, failure: error ? String(error.signal ?? error.code) : undefined }),
    ),
  );
}

/**
 * Blender reads from the disk. If any of the files is not there as given, as with an earlier version, they are all laid
 * out under `folder` as they were. Returns where a path then lies.
 */
async function layOut(files: Map<string, Uint8Array | undefined>, folder: string): Promise<(path: string) => string> {
  const isOnDisk = ([path, bytes]: [string, Uint8Array | undefined]): boolean =>
    existsSync(path) ? bytes !== undefined && readFileSync(path).equals(bytes) : !bytes;
  if ([...files].every(isOnDisk)) return (path) => path;
  const placeOf = (path: string): string => join(folder, path.replace(/^([a-z]):/i, '$1'));
  for (const [path, bytes] of files) {
    await mkdir(dirname(placeOf(path)), { recursive: true });
    if (bytes) await writeFile(placeOf(path), bytes);
  }
  return placeOf;
}

/** Runs the add-on's export, with the file's own scripts off. */
export const exportBlend: NonNullable<Platform['exportBlend']> = async (bytes, path, project) => {
  const blender = requireBlender(path);
  const folder = await mkdtemp(join(tmpdir(), 'motionqc-blend-'));
  try {
    const [blend, out] = [join(project.folder, basename(path)), join(folder, 'model.glb')];
    const files = await withLinks(blend, bytes, (linked) => project.read(linked));
    const placeOf = await layOut(files, join(folder, 'earlier'));
    const { log, failure } = await runExport(blender, [placeOf(blend), out, `--root=${placeOf(project.root)}`], folder);
    const problems = [...log.matchAll(PROBLEM)].map(([, json]): Problem => JSON.parse(json));
    const error = problems.find(({ severity }) => severity === 'error');
    if (error) throw new MotionQcError(error.code, error.message, error.hint);
    if (failure || !existsSync(out))
      throw new MotionQcError(
        'BLEND_INVALID',
        `${blender} ended${failure ? ` with ${failure}` : ''} before it had exported the file${savedBy(bytes)}.`,
        'A Blender may crash on a newer one’s file: name one that opens it in MOTIONQC_BLENDER.',
      );
    const warnings = problems.map(({ code, message, hint }) => ({ code, message: `${message} ${hint}` }));
    return { glb: await readFile(out), warnings };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
};
