import { realpathSync } from 'node:fs';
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

/** Chromium-based browsers, in the order to try them: the one that is set, else all that are named by the environment, on PATH or in a usual place. */
export function findBrowsers(setting?: string): string[] {
  const { MOTIONQC_BROWSER, CHROME_BIN, CHROME_PATH, PUPPETEER_EXECUTABLE_PATH } = process.env;
  const chosen = setting || MOTIONQC_BROWSER;
  const candidates = chosen
    ? [chosen]
    : [CHROME_BIN, CHROME_PATH, PUPPETEER_EXECUTABLE_PATH, ...COMMANDS, ...usualPlaces()];
  const paths = candidates.flatMap((candidate) => (candidate && which.sync(candidate, { nothrow: true })) || []);
  return paths.filter((path, at) => paths.findIndex((other) => realpathSync(other) === realpathSync(path)) === at);
}

export function findBrowser(setting?: string): string | undefined {
  return findBrowsers(setting)[0];
}

export const BROWSER_ADVICE =
  'Install Chrome, Chromium or Edge (on Debian: apt-get install chromium), or name one with --browser or MOTIONQC_BROWSER. --no-sheets turns sheets off.';
