import { join } from 'node:path';
import which from 'which';

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'microsoft-edge-stable',
  'msedge',
];

function usualPlaces(): string[] {
  const { HOME = '', PROGRAMFILES, 'PROGRAMFILES(X86)': programFiles86, LOCALAPPDATA } = process.env;
  const windows = [PROGRAMFILES, programFiles86, LOCALAPPDATA].flatMap((folder) =>
    folder
      ? ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'].map((path) =>
          join(folder, path),
        )
      : [],
  );
  const mac = ['/', HOME].flatMap((folder) =>
    ['Google Chrome', 'Chromium', 'Microsoft Edge'].map((name) =>
      join(folder, `Applications/${name}.app/Contents/MacOS/${name}`),
    ),
  );
  return [...windows, ...mac, '/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge', '/snap/bin/chromium'];
}

/** A Chromium-based browser to test the pages in: the one that the environment names, or one on PATH or in a usual place. */
export function findBrowser(): string | undefined {
  const { CHROME_BIN, CHROME_PATH, PUPPETEER_EXECUTABLE_PATH } = process.env;
  const candidates = [CHROME_BIN, CHROME_PATH, PUPPETEER_EXECUTABLE_PATH, ...COMMANDS, ...usualPlaces()];
  return candidates.flatMap((candidate) => (candidate && which.sync(candidate, { nothrow: true })) || [])[0];
}
