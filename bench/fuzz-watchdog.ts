import { Worker } from 'node:worker_threads';

/** The seconds are the processor's, so that a busy machine passes too. */
const CAPS = { seconds: 20, megabytes: 1024 };

// On a thread of its own, since a case that hangs never gives the main thread back.
const WATCH = `
const { seed, caps } = require('node:worker_threads').workerData;
const now = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
let [last, since] = [seed[0], now()];
setInterval(() => {
  if (Atomics.load(seed, 0) !== last) [last, since] = [Atomics.load(seed, 0), now()];
  const isSlow = now() - since > caps.seconds;
  if (!isSlow && process.memoryUsage.rss() < caps.megabytes * 2 ** 20) return;
  require('node:fs').writeSync(2, 'seed ' + last + ' is past the cap on ' + (isSlow ? 'time' : 'memory') + '\\n');
  process.kill(process.pid, 'SIGKILL');
}, 50);`;

/** The seed of the case that is running. */
export const runningSeed = new Int32Array(new SharedArrayBuffer(4));

/** Ends the process, and names the seed, when a case passes a cap. */
export function startWatchdog(): void {
  new Worker(WATCH, { eval: true, execArgv: [], workerData: { seed: runningSeed, caps: CAPS } }).unref();
}
