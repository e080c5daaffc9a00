import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { globSync } from 'tinyglobby';
import { VERSION } from '../core/base/version.generated.js';
import { writeOutput } from './output.js';
import { packagePath } from './package.js';

const ADD_ON = 'motionqc-blender.zip';

/**
 * Writes the add-on, which is an extension too, into the working folder. It notes this Node and this motionqc, since a
 * Blender that is started from a desktop has neither on its PATH.
 */
export async function writeAddOn(): Promise<{ path: string; written: boolean }> {
  const cwd = packagePath('blender');
  const [version] = VERSION.split('-');
  const read = (name: string): string =>
    readFileSync(packagePath('blender', name), 'utf8')
      .replace('version = "0.0.0"', `version = "${version}"`)
      .replace('"version": (0, 0, 0)', `"version": (${version.replaceAll('.', ', ')})`);
  const files = [
    ...globSync('motionqc/*.{py,toml}', { cwd })
      .sort()
      .map((name) => [name, read(name)]),
    ['motionqc/written_by.json', JSON.stringify({ node: process.execPath, script: packagePath('dist/cli.js') })],
  ];
  await writeOutput(ADD_ON, zipSync(Object.fromEntries(files.map(([name, text]) => [name, strToU8(text)]))));
  return { path: ADD_ON, written: true };
}
