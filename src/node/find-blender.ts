import { globSync } from 'tinyglobby';
import which from 'which';

/** The installers for Windows and macOS do not put it on PATH. Windows has a folder for each version. */
function usualPlaces(): string[] {
  const { HOME = '', PROGRAMFILES } = process.env;
  const windows = PROGRAMFILES
    ? globSync('Blender Foundation/*/blender.exe', { cwd: PROGRAMFILES, absolute: true })
    : [];
  const newestFirst = windows.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const mac = ['', HOME].map((folder) => `${folder}/Applications/Blender.app/Contents/MacOS/Blender`);
  return [...newestFirst, ...mac, '/snap/bin/blender'];
}

/** Blender's executable: the one that MOTIONQC_BLENDER names, else the first on PATH or in a usual place. */
export function findBlender(): string | undefined {
  const { MOTIONQC_BLENDER } = process.env;
  const candidates = MOTIONQC_BLENDER ? [MOTIONQC_BLENDER] : ['blender', ...usualPlaces()];
  return candidates.map((candidate) => which.sync(candidate, { nothrow: true })).find(Boolean) ?? undefined;
}
