import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'puppeteer-core';
import type { Graphics } from '../../core/pictures/sheet-page.js';
import { launchBrowser } from './browser.js';
import { DrawingPage } from './drawing-page.js';

/** A browser and its temporary folder, neither of which outlives this process. */
export class BrowserProcess {
  readonly folder = mkdtempSync(join(tmpdir(), 'motionqc-'));
  readonly #graphics: Graphics;
  readonly #pages: Promise<DrawingPage>[] = [];
  #browser?: Browser;

  /** Resolves once its first page can draw. `timeout` is in milliseconds, for any one call. */
  static async start(executable: string, graphics: Graphics, timeout: number): Promise<BrowserProcess> {
    const started = new BrowserProcess(graphics);
    try {
      started.#browser = await launchBrowser(executable, join(started.folder, 'profile'), timeout, graphics);
      await started.page(0);
      return started;
    } catch (error) {
      started.#release();
      throw error;
    }
  }

  private constructor(graphics: Graphics) {
    this.#graphics = graphics;
    process.on('exit', this.#release);
  }

  /** Opened on first use. Each page is a process of its own, and so can draw on a core of its own. */
  page(index: number): Promise<DrawingPage> {
    const browser = this.#browser as Browser;
    const open = async (): Promise<DrawingPage> => {
      const given = index === 0 ? (await browser.pages())[0] : undefined;
      return DrawingPage.start(given ?? (await browser.newPage()), this.#graphics);
    };
    this.#pages[index] ??= open();
    return this.#pages[index];
  }

  async close(): Promise<void> {
    const child = this.#browser?.process();
    const isRunning = child && child.exitCode === null && child.signalCode === null;
    const ended = isRunning && new Promise((resolve) => child.once('exit', resolve));
    this.#release();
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
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    } catch {
      // Windows may still hold the profile open; it is in the temporary folder.
    }
  };
}
