import { setFlagsFromString } from 'node:v8';
import { Bundle } from '../node/bundle.js';
import type { runProgram } from './program.js';

// A run warms some hundreds of functions, each for a moment, and by default optimising them costs as much as running them.
// With less inlined and unrolled they compile in half the time, and an hour's take is judged no more slowly. The flags hold
// for the whole process, so only the command sets them, and the library does not.
setFlagsFromString('--max-inlined-bytecode-size=30 --no-turbo-inline-array-builtins --no-turbo-loop-peeling');
// A worker's heap starts small, and would be collected whole several times on its way to the size that any file needs.
setFlagsFromString('--initial-old-space-size=128');

const cli = new Bundle<{ runProgram: typeof runProgram }>('cli');
cli.keepCompiled((await cli.exports.runProgram()) ?? 'help');
