import type { Report } from '../../../core/judge/report.js';

/** Gives the content of an embedded block, unzipped. */
export type ReadBlock = (id: string | undefined) => Promise<Response | undefined>;

/** The report's state sets, each as a graph with a player. */
export function setsPanel(_report: Report, _readBlock: ReadBlock): HTMLElement | undefined {
  return undefined;
}
