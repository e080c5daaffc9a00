import { mkdtempSync, rmSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Browser, Page } from 'puppeteer-core';
import { messageOf } from '../../core/base/errors.js';
import type { Notice } from '../../core/judge/report.js';
import type { SheetPage, SheetPlan } from '../../core/pictures/plan.js';
import { packagePath } from '../package.js';
import { launchBrowser } from './browser.js';
import { BROWSER_ADVICE, findBrowsers } from './find-browser.js';

declare const sheetPage: SheetPage;

const PAGE = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src blob: data:; connect-src blob: data:"><input type="file" multiple>`;

const SANDBOX_ADVICE = 'its sandbox cannot start for this user; in a disposable container, set MOTIONQC_NO_SANDBOX=1';

/** The browser could not be found or started. That costs the run its pictures and nothing else. */
export class NoBrowser extends Error {}

/** One browser, started on first use, that draws for the whole run, one file at a time. */
export class Renderer {
  /** Says which browser was used, if it was not the first that was found. */
  notices: Notice[] = [];
  readonly #setting?: string;
  readonly #timeout: number;
  readonly #inTurn = pLimit(1);
  #folder?: string;
  #browser?: Browser;
  #page?: Promise<Page>;
  #uploads = 0;

  /** `timeout` is in seconds, for loading one model or drawing one sheet. */
  constructor(browser?: string, timeout = 120) {
    this.#setting = browser;
    this.#timeout = timeout * 1000;
  }

  /** Starts the browser ahead of need. A failure shows when something is drawn. */
  warmUp(): void {
    this.#open().catch(() => {});
  }

  /** Draws each plan with `models` loaded, and hands each PNG grid to `finish` while the next is being drawn. */
  async draw<Result>(
    models: Uint8Array[],
    plans: SheetPlan[],
    finish: (grid: Buffer, index: number) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Promise<Result>[] = [];
    const drawRest = async (): Promise<void> => {
      const page = await this.#open();
      try {
        await this.#load(page, models);
        for (const plan of plans.slice(results.length)) {
          const result = finish(
            Buffer.from(await page.evaluate((given) => sheetPage.draw(given), plan), 'base64'),
            results.length,
          );
          result.catch(() => {});
          results.push(result);
        }
      } catch (error) {
        // Whatever is drawn next gets a fresh browser.
        await this.close();
        throw error;
      }
    };
    // A browser may die through no fault of this file, so it has one more try.
    await this.#inTurn(() =>
      drawRest().catch((error) => (error instanceof NoBrowser ? Promise.reject(error) : drawRest())),
    );
    return Promise.all(results);
  }

  async close(): Promise<void> {
    await this.#page?.catch(() => {});
    const child = this.#browser?.process();
    const ended =
      child &&
      child.exitCode === null &&
      child.signalCode === null &&
      new Promise((resolve) => child.once('exit', resolve));
    this.#release();
    this.#page = undefined;
    await ended;
  }

  /** Synchronous, so that it can run as the process exits. The browser holds nothing worth a gentle end. */
  readonly #release = (): void => {
    process.off('exit', this.#release);
    const child = this.#browser?.process();
    try {
      if (child?.pid && process.platform !== 'win32') process.kill(-child.pid, 'SIGKILL');
      else child?.kill();
    } catch {
      // It has already gone.
    }
    try {
      if (this.#folder) rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
    } catch {
      // Windows may still hold the profile open; it is in the temporary folder.
    }
    this.#browser = this.#folder = undefined;
  };

  #open(): Promise<Page> {
    this.#page ??= this.#start();
    return this.#page;
  }

  /** On GitHub's Ubuntu runners the first browser on PATH does not start, and a later one does. */
  async #start(): Promise<Page> {
    const failures: string[] = [];
    for (const executable of findBrowsers(this.#setting)) {
      try {
        const page = await this.#launch(executable);
        const message = `Sheets were drawn by ${executable}, since ${failures.join('; ')}.`;
        this.notices = failures.length > 0 ? [{ code: 'OTHER_BROWSER', message }] : [];
        return page;
      } catch (error) {
        this.#release();
        const lines = messageOf(error).split('\n').filter(Boolean);
        const cause = lines.some((line) => /sandbox/i.test(line)) ? SANDBOX_ADVICE : lines.slice(0, 2).join(' ');
        failures.push(`${executable} could not render (${cause})`);
      }
    }
    throw new NoBrowser(
      `${failures.join('; ') || 'No browser was found'}, so there are no contact sheets. ${BROWSER_ADVICE}`,
    );
  }

  async #launch(executable: string): Promise<Page> {
    this.#folder = mkdtempSync(join(tmpdir(), 'motionqc-'));
    process.on('exit', this.#release);
    this.#browser = await launchBrowser(executable, join(this.#folder, 'profile'), this.#timeout);
    const page = (await this.#browser.pages())[0] ?? (await this.#browser.newPage());
    await page.setContent(PAGE);
    await page.evaluate(await readFile(packagePath('dist/browser/sheet-page.js'), 'utf8'));
    return page;
  }

  async #load(page: Page, models: Uint8Array[]): Promise<void> {
    const paths = models.map(() => join(this.#folder as string, `${this.#uploads++}.glb`));
    await Promise.all(paths.map((path, at) => writeFile(path, models[at])));
    await (await page.$('input'))?.uploadFile(...paths);
    await page.evaluate(() => sheetPage.load());
    for (const path of paths) rmSync(path);
  }
}
