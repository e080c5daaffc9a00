import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { launchChromium, startStudio } from '../../bench/pages.js';
import { packagePath } from '../../src/node/package.js';
import { scratch } from './helpers.js';

export const DROP_PAGE = pathToFileURL(packagePath('dist/studio.html')).href;
export const PHONE = { width: 360, height: 700, isMobile: true, hasTouch: true };

/** Polls until `assertion` holds. */
export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 60_000, interval: 50 });

/** A studio on a scratch folder, for one test. */
export async function studioIn(folder, ...args) {
  const studio = await startStudio(folder.path(), ...args);
  onTestFinished(() => studio.stop());
  return { ...studio, report: async () => (await fetch(`${studio.address}report.json`)).json() };
}

/** The address of a page that lies alone in a folder, to show that it needs nothing beside it. */
export const alone = (html) => pathToFileURL(scratch().write('page.html', html)).href;

function helpersOf(page) {
  const texts = (selector) =>
    page.$$eval(selector, (found) => found.filter((own) => own.checkVisibility()).map((own) => own.textContent));
  return {
    texts,
    /** Waits until the visible elements hold these texts. */
    shows: (selector, expected) => eventually(async () => expect(await texts(selector)).toEqual(expected)),
    atFrame: (frame) => page.waitForSelector(`canvas[data-frame="${frame}"]`),
    /** A vector that the player notes on its canvas. */
    async noted(name, canvas = 'canvas[data-hips]') {
      const [x, y, z] = await page.$eval(canvas, (own, key) => own.dataset[key].split(',').map(Number), name);
      return { x, y, z };
    },
    /** Presses Tab until `selector` has the focus, and then `key`. */
    async tabTo(selector, key = 'Enter') {
      for (let presses = 0; !(await page.evaluate((own) => document.activeElement.matches(own), selector)); presses++) {
        expect(presses, `Tab never reaches ${selector}`).toBeLessThan(80);
        await page.keyboard.press('Tab');
      }
      await page.keyboard.press(key);
    },
    /** Resolves to the file that a click saves. */
    async downloaded(selector, name) {
      const folder = scratch();
      const session = await page.createCDPSession();
      await session.send('Page.setDownloadBehavior', { behavior: 'allow', downloadPath: folder.path() });
      await page.click(selector);
      await eventually(() => expect(existsSync(folder.path(name))).toBe(true));
      return readFileSync(folder.path(name));
    },
  };
}

/**
 * One browser for a file's tests. Returns what opens a page for one test, which fails if the page logs an error or asks
 * for anything from elsewhere. A page from disk is offline.
 */
export function useBrowser(launch = launchChromium) {
  let starting: ReturnType<typeof launch> | undefined;
  afterAll(async () => (await starting)?.close());
  return async (address, viewport = { width: 1000, height: 600 }) => {
    starting ??= launch();
    const page = await (await starting).newPage();
    const trouble = [];
    const own = address.split('#')[0];
    page.setDefaultTimeout(60_000);
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('request', (request) => {
      const url = request.url();
      if (!/^(data|blob|file):/.test(url) && !url.startsWith(own)) trouble.push(url);
    });
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    await page.setViewport(viewport);
    if (address.startsWith('file:') && launch === launchChromium) await page.setOfflineMode(true);
    await page.goto(address);
    return { page, trouble, ...helpersOf(page) };
  };
}
