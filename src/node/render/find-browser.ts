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

/** A Chromium-based browser: the one that is set, else the first on PATH or in a usual place. */
export function findBrowser(setting?: string): string | undefined {
  const chosen = setting || process.env.MOTIONQC_BROWSER;
  const hinted = [process.env.CHROME_PATH, process.env.PUPPETEER_EXECUTABLE_PATH].filter((path) => path !== undefined);
  for (const candidate of chosen ? [chosen] : [...hinted, ...COMMANDS, ...usualPlaces()]) {
    const path = candidate && which.sync(candidate, { nothrow: true });
    if (path) return path;
  }
  return undefined;
}

export const BROWSER_ADVICE =
  'Install Chrome, Chromium or Edge (on Debian: apt-get install chromium), or name one with --browser or MOTIONQC_BROWSER. --no-sheets turns sheets off.';
