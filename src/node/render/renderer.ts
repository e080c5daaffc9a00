import { rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { messageOf } from '../../core/base/errors.js';
import type { Notice } from '../../core/judge/report.js';
import { GRAPHICS, type Graphics } from '../../core/pictures/sheet-page.js';
import { BrowserProcess } from './browser-process.js';
import type { DrawingPage } from './drawing-page.js';
import { BROWSER_ADVICE, findBrowsers } from './find-browser.js';

const SANDBOX_ADVICE = 'its sandbox cannot start for this user; in a disposable container, set MOTIONQC_NO_SANDBOX=1';
const MOST_PAGES = 4;
/** Another page must load the models again, which pays only if it gets about this many pictures. */
const PICTURES_A_PAGE = 6;

/** The browser could not be found or started. That costs the run its pictures and nothing else. */
export class NoBrowser extends Error {}

/** One browser, started on first use, that draws for the whole run, one file at a time. */
export class Renderer {
  /** Says which browser was used, if it was not the first that was found. */
  notices: Notice[] = [];
  readonly #setting?: string;
  readonly #timeout: number;
  readonly #cores: number;
  readonly #inTurn = pLimit(1);
  #graphics: Graphics = GRAPHICS.find((name) => name === process.env.MOTIONQC_GRAPHICS) ?? 'auto';
  #browser?: Promise<BrowserProcess>;
  #uploads = 0;

  /** `timeout` is in seconds, for loading one model or drawing one sheet. */
  constructor(browser?: string, timeout = 120, cores = availableParallelism()) {
    this.#setting = browser;
    this.#timeout = timeout * 1000;
    this.#cores = cores;
  }

  /** Starts the browser ahead of need. A failure shows when something is drawn. */
  warmUp(): void {
    this.#open().catch(() => {});
  }

  /** Gives each picture to `drawOne`, with a page that has `models` loaded. */
  draw<Picture, Result>(
    models: Uint8Array[],
    pictures: Picture[],
    drawOne: (page: DrawingPage, picture: Picture) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    const drawRest = async (): Promise<void> => {
      const browser = await this.#open();
      const waiting = [...pictures.keys()].filter((at) => !(at in results));
      const pages = Math.max(Math.min(this.#cores, MOST_PAGES, Math.floor(waiting.length / PICTURES_A_PAGE)), 1);
      const paths = models.map(() => join(browser.folder, `${this.#uploads++}.glb`));
      const drawOn = async (index: number): Promise<void> => {
        const page = await browser.page(index);
        await page.load(paths);
        for (let at = waiting.shift(); at !== undefined; at = waiting.shift())
          results[at] = await drawOne(page, pictures[at]);
      };
      try {
        await Promise.all(paths.map((path, at) => writeFile(path, models[at])));
        await Promise.all(Array.from({ length: pages }, (_, index) => drawOn(index)));
        await Promise.all(paths.map((path) => rm(path)));
      } catch (error) {
        // Whatever is drawn next gets a fresh browser, and does without the GPU, whose driver may be at fault.
        if (this.#graphics === 'auto') this.#graphics = 'software';
        await this.close();
        throw error;
      }
    };
    // A browser may die through no fault of this file, so it has one more try.
    return this.#inTurn(async () => {
      await drawRest().catch((error) => (error instanceof NoBrowser ? Promise.reject(error) : drawRest()));
      return results;
    });
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined);
    this.#browser = undefined;
    await browser?.close();
  }

  #open(): Promise<BrowserProcess> {
    this.#browser ??= this.#start();
    return this.#browser;
  }

  /** On GitHub's Ubuntu runners the first browser on PATH does not start, and a later one does. */
  async #start(): Promise<BrowserProcess> {
    const failures: string[] = [];
    for (const executable of findBrowsers(this.#setting)) {
      try {
        const browser = await BrowserProcess.start(executable, this.#graphics, this.#timeout);
        const message = `Sheets were drawn by ${executable}, since ${failures.join('; ')}.`;
        this.notices = failures.length > 0 ? [{ code: 'OTHER_BROWSER', message }] : [];
        return browser;
      } catch (error) {
        const lines = messageOf(error).split('\n').filter(Boolean);
        const cause = lines.some((line) => /sandbox/i.test(line)) ? SANDBOX_ADVICE : lines.slice(0, 2).join(' ');
        failures.push(`${executable} could not render (${cause})`);
      }
    }
    throw new NoBrowser(
      `${failures.join('; ') || 'No browser was found'}, so there are no contact sheets. ${BROWSER_ADVICE}`,
    );
  }
}
