import { rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { messageOf } from '../../core/base/errors.js';
import type { Notice } from '../../core/gate/report.js';
import { GRAPHICS, type Graphics } from '../../core/pictures/sheet-page.js';
import { BrowserProcess } from './browser-process.js';
import type { DrawingPage } from './drawing-page.js';
import { BROWSER_ADVICE, findBrowsers } from './find-browser.js';

const SANDBOX_ADVICE = 'its sandbox cannot start for this user; in a disposable container, set MOTIONQC_NO_SANDBOX=1';
const MOST_PAGES = 4;
/** Another page must load the models again, which pays only for more pictures than this. */
const PICTURES_A_PAGE = 12;

/** The browser could not be found or started. That costs the run its pictures and nothing else. */
export class NoBrowser extends Error {}

/** One browser, started on first use, that draws for the whole run, on a page for each core. */
export class Renderer {
  /** Says which browser was used, if it was not the first that was found. */
  notices: Notice[] = [];
  readonly #setting?: string;
  readonly #timeout: number;
  readonly #inTurn: LimitFunction;
  #graphics: Graphics = GRAPHICS.find((name) => name === process.env.MOTIONQC_GRAPHICS) ?? 'auto';
  #browser?: Promise<BrowserProcess>;
  #isClosed = false;
  #uploads = 0;

  /** `timeout` is in seconds, for loading one model or drawing one sheet. */
  constructor(browser?: string, timeout = 120, cores = availableParallelism()) {
    this.#setting = browser;
    this.#timeout = timeout * 1000;
    this.#inTurn = pLimit(Math.min(cores, MOST_PAGES));
  }

  /** Starts the browser ahead of need. A failure shows when something is drawn. */
  warmUp(): void {
    this.#open().catch(() => {});
  }

  /** Gives each picture to `drawOne`, with a page that has `models` loaded. */
  async draw<Picture, Result>(
    models: Uint8Array[],
    pictures: Picture[],
    drawOne: (page: DrawingPage, picture: Picture) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    const waiting = [...pictures.keys()];
    const drawWaiting = async (page: DrawingPage): Promise<void> => {
      for (let at = waiting.shift(); at !== undefined; at = waiting.shift())
        results[at] = await drawOne(page, pictures[at]).catch((error) => {
          waiting.unshift(at);
          throw error;
        });
    };
    // A page may die through no fault of this file, so it has one more try.
    const share = async (): Promise<void> => {
      if (waiting.length === 0) return;
      await this.#withPage(models, drawWaiting).catch((error) =>
        error instanceof NoBrowser ? Promise.reject(error) : this.#withPage(models, drawWaiting),
      );
    };
    const pages = Math.min(this.#inTurn.concurrency, Math.ceil(pictures.length / PICTURES_A_PAGE));
    await Promise.all(Array.from({ length: pages }, () => this.#inTurn(share)));
    return results;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#browser?.catch(() => undefined))?.close();
  }

  async #withPage(models: Uint8Array[], work: (page: DrawingPage) => Promise<void>): Promise<void> {
    const browser = await this.#open();
    const paths = models.map(() => join(browser.folder, `${this.#uploads++}.glb`));
    let page: DrawingPage | undefined;
    try {
      page = await browser.borrow(this.#graphics);
      await Promise.all(paths.map((path, at) => writeFile(path, models[at])));
      await page.load(paths);
      await Promise.all(paths.map((path) => rm(path)));
      await work(page);
      browser.giveBack(page);
    } catch (error) {
      page?.discard();
      // New pages do without the GPU, whose driver may be at fault.
      if (this.#graphics === 'auto') this.#graphics = 'software';
      throw error;
    }
  }

  /** The running browser, or a new one in place of one that has died. */
  #open(): Promise<BrowserProcess> {
    // When a run fails, files that were under way still come here, and nothing would close a browser started for them.
    if (this.#isClosed) return Promise.reject(new NoBrowser('The run has ended, so no more sheets are drawn.'));
    const revive = async (browser: BrowserProcess): Promise<BrowserProcess> => {
      if (browser.isAlive || this.#isClosed) return browser;
      await browser.close();
      return this.#start();
    };
    this.#browser = this.#browser?.then(revive) ?? this.#start();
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
