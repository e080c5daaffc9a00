import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package finds itself by name, so the answer is the same from src/ and from any chunk in dist/.
const load = createRequire(import.meta.url);
const manifest = load.resolve('motionqc/package.json');

export function packagePath(...parts: string[]): string {
  return join(dirname(manifest), ...parts);
}
