import { readFileSync } from 'node:fs';
import { validateBytes } from 'gltf-validator';

console.log((await validateBytes(new Uint8Array(readFileSync(process.argv[2])))).issues.numErrors);
