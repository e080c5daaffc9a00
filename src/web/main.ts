import 'uplot/dist/uPlot.min.css';
import './report/base.css';
import './report/findings.css';
import './report/overview.css';
import './report/clip.css';
import './report/sets/sets.css';
import './studio/live.css';
import './drop/drop.css';
import './diff/diff.css';
import type { PageKind } from '../reporters/html.js';
import { startDiff } from './diff/page.js';
import { startDrop } from './drop/page.js';
import { ReportApp } from './report/app.js';
import { embeddedBlocks, embeddedJson } from './report/source.js';
import { restoreTheme } from './report/theme.js';
import { startStudio } from './studio/page.js';

// The one script of all four pages.

function startReport(): void {
  new ReportApp().show({ ...embeddedBlocks(), report: embeddedJson('report'), exports: [] });
}

const PAGES: Record<PageKind, () => void> = {
  report: startReport,
  diff: startDiff,
  studio: startStudio,
  drop: startDrop,
};

restoreTheme();
PAGES[document.body.dataset.page as PageKind]();
