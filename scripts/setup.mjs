// Runs before anything is installed, so it is plain JavaScript and uses only Node itself.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: 'inherit' });

// `npm ci` builds as well, through the prepare script.
run(
  changed('node_modules/.package-lock.json') < changed('package-lock.json')
    ? 'npm ci --include=dev'
    : 'npm run --silent build',
);
