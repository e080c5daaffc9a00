import { resolve } from 'node:path';
import { writeSamples } from '../fixtures/samples.js';
import { check } from '../src/index.js';
import { terminalReport } from '../src/reporters/terminal.js';

await writeSamples('demo/clips');
console.log(terminalReport(await check('demo/clips', { out: 'demo/report', cache: false })));
console.log('\nhero-broken.glb is broken on purpose, so this run is meant to say FAIL.');
console.log(`Open the report: ${resolve('demo/report/report.html')}`);
