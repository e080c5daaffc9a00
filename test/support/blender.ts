import { findBlender } from '../../src/node/find-blender.js';
import { execute } from './helpers.js';

export const hasBlender = Boolean(findBlender());

/**
 * Runs a Python file in headless Blender, with factory settings, and returns what it printed. The script finds `args`
 * after "--" in sys.argv. An exception in it is thrown here.
 */
export async function runBlender(script: string, args: string[], cwd: string, env = {}): Promise<string> {
  const flags = ['--background', '--factory-startup', '--python-exit-code', '1', '--python', script];
  const { code, stdout, stderr } = await execute(findBlender(), [...flags, '--', ...args], cwd, env);
  if (code !== 0) throw new Error(`Blender ended with ${code}:\n${stdout}${stderr}`);
  return stdout;
}
