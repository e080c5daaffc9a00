import { readFile } from 'node:fs/promises';
import type { Page } from 'puppeteer-core';
import type { SheetPlan } from '../../core/pictures/plan.js';
import type { DrawnSheet, Graphics, SheetPage } from '../../core/pictures/sheet-page.js';
import type { Sheet } from '../../core/pictures/sheets.js';
import { packagePath } from '../package.js';

declare const sheetPage: SheetPage;

const POLICY = "default-src 'none'; script-src 'wasm-unsafe-eval'; img-src blob: data:; connect-src blob: data:";
const MARKUP = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><input type="file" multiple>`;

const decoded = (base64: string): Buffer => Buffer.from(base64, 'base64');

/** Node's end of one browser page that runs src/web/sheet. */
export class DrawingPage {
  readonly #page: Page;

  static async start(page: Page, graphics: Graphics): Promise<DrawingPage> {
    await page.setContent(MARKUP);
    await page.evaluate(await readFile(packagePath('dist/browser/sheet-page.js'), 'utf8'));
    await page.evaluate((given) => sheetPage.start(given), graphics);
    return new DrawingPage(page);
  }

  private constructor(page: Page) {
    this.#page = page;
  }

  /** The browser reads the GLBs from disk, which is much quicker than sending them. */
  async load(paths: string[]): Promise<void> {
    await (await this.#page.$('input'))?.uploadFile(...paths);
    await this.#page.evaluate(() => sheetPage.load());
  }

  async drawSheet(sheet: Sheet, withSmall = false): Promise<DrawnSheet<Uint8Array>> {
    const { png, small } = await this.#page.evaluate((...given) => sheetPage.drawSheet(...given), sheet, withSmall);
    return { png: decoded(png), small: small && { sheet: decoded(small.sheet), thumbnail: decoded(small.thumbnail) } };
  }

  /** It may have hung or crashed, so nothing waits for it. */
  discard(): void {
    this.#page.close().catch(() => {});
  }

  async drawRow(plan: SheetPlan): Promise<Buffer> {
    return decoded(await this.#page.evaluate((given) => sheetPage.drawRow(given), plan));
  }
}
