import { spawnSync } from 'node:child_process';
import which from 'which';
import { findBrowser } from './find-browser.js';

// For the tests of the pages. The published package never installs anything.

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
if (!findBrowser())
  console.error(
    'There is no browser, so the pages are not tested. Install Chrome, Chromium or Edge, or name one in CHROME_BIN.',
  );
