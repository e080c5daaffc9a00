import type { SheetPlan } from './plan.js';
import type { Sheet } from './sheets.js';

/** `auto` takes WebGL on a real GPU, and else the software rasteriser. */
export const GRAPHICS = ['auto', 'software', 'webgl'] as const;
export type Graphics = (typeof GRAPHICS)[number];

export interface DrawnSheet<Image> {
  png: Image;
  /** JPEGs for the HTML report. */
  small?: { sheet: Image; thumbnail: Image };
}

/** What the rendering page offers to Node. Images travel in base64. */
export interface SheetPage {
  start(graphics: Graphics): Promise<void>;
  /** Loads the files in the page's file input, in place of those before. */
  load(): Promise<void>;
  drawSheet(sheet: Sheet, withSmall: boolean): DrawnSheet<string>;
  /** A PNG of a one-row plan, with no captions. */
  drawRow(plan: SheetPlan): string;
}
