import { writeOutput } from '../src/node/output.js';
import { packagePath } from '../src/node/package.js';
import { generatedFiles } from './generated.js';

// Rewrites the schemas and the rule reference; with --pictures, also the examples and the pictures in the docs.

for (const [path, text] of Object.entries(generatedFiles())) await writeOutput(packagePath(path), text);

if (process.argv.includes('--pictures')) {
  await (await import('./pictures.js')).writePictures();
  await import('./example-comment.js');
}
