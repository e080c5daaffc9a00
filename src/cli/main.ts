import { Bundle } from '../node/bundle.js';
import type { runProgram } from './program.js';

const cli = new Bundle<{ runProgram: typeof runProgram }>('cli');
cli.keepCompiled((await cli.exports.runProgram()) ?? 'help');
