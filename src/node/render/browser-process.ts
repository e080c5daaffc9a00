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
  readonly #idle: DrawingPage[] = [];
  #browser?: Browser;

  /** Resolves once its first page can draw. `timeout` is in milliseconds, for any one call. */
  static async start(executable: string, graphics: Graphics, timeout: number): Promise<BrowserProcess> {
    const started = new BrowserProcess();
    try {
      started.#browser = await launchBrowser(executable, join(started.folder, 'profile'), timeout, graphics);
      const [blank = await started.#browser.newPage()] = await started.#browser.pages();
      started.giveBack(await DrawingPage.start(blank, graphics));
      return started;
    } catch (error) {
      started.#release();
      throw error;
    }
  }

  private constructor() {
    process.on('exit', this.#release);
  }

  get isAlive(): boolean {
    return this.#browser?.connected === true;
  }

  /** An idle page, or a new one. Each is a process of its own, and so can draw on a core of its own. */
  async borrow(graphics: Graphics): Promise<DrawingPage> {
    return this.#idle.pop() ?? DrawingPage.start(await (this.#browser as Browser).newPage(), graphics);
  }

  giveBack(page: DrawingPage): void {
    this.#idle.push(page);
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
