import { spawnSync } from 'node:child_process';
import which from 'which';
import { BROWSER_ADVICE, findBrowser } from '../src/node/render/find-browser.js';

// For this repository's demo and tests only. The published package never installs anything.

const isRoot = process.getuid?.() === 0;
if (!findBrowser() && which.sync('apt-get', { nothrow: true }) && (isRoot || which.sync('sudo', { nothrow: true }))) {
  console.error('No browser was found; installing Debian’s chromium.');
  for (const step of [['update'], ['install', '--yes', '--no-install-recommends', 'chromium', 'fonts-dejavu-core']]) {
    const [command, ...rest] = [
      ...(isRoot ? [] : ['sudo', '--non-interactive']),
      'env',
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '--quiet',
      ...step,
    ];
    spawnSync(command, rest, { stdio: ['ignore', 'ignore', 'inherit'] });
  }
}
if (!findBrowser()) console.error(`There is no browser, so no contact sheets will be rendered. ${BROWSER_ADVICE}`);
