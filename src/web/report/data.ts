import type { ClipReport, FileReport, Finding, Report } from '../../core/judge/report.js';
import { blockId, type ClipReview, pathKey } from '../../core/pictures/review-data.js';
import { h } from './dom.js';

const textOf = (id: string): string | undefined => document.getElementById(id)?.textContent ?? undefined;

export const report: Report = JSON.parse(textOf('report') ?? '');
export const omitted: string[] = JSON.parse(textOf('omitted') ?? '[]');

export type Status = 'fail' | 'warning' | 'pass';

/** One clip, with all that the page needs to find, sort and link it. */
export interface Entry {
  file: FileReport;
  clip: ClipReport;
  index: number;
  /** Its part of a link. */
  id: string;
  status: Status;
}

export function statusOf(findings: Finding[]): Status {
  const has = (severity: string): boolean => findings.some((finding) => finding.severity === severity);
  return has('error') ? 'fail' : has('warning') ? 'warning' : 'pass';
}

export const STATUSES: Status[] = ['fail', 'warning', 'pass'];

/** Failures first. */
export const entries: Entry[] = report.files
  .flatMap((file) =>
    file.clips.map((clip, index) => ({
      file,
      clip,
      index,
      id: `${pathKey(file.path)}/${index}`,
      status: statusOf(clip.findings),
    })),
  )
  .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));

export function linkTo(entry: Entry, finding?: Finding): string {
  return `#${entry.id}${finding ? `/${encodeURIComponent(finding.rule)}` : ''}`;
}

const idOf = (kind: Parameters<typeof blockId>[0], { file, index }: Entry): string =>
  blockId(kind, pathKey(file.path), index);

export async function unzipped(id: string | undefined): Promise<Response | undefined> {
  const data = id && textOf(id);
  if (!data) return undefined;
  const stream = (await fetch(`data:application/octet-stream;base64,${data}`)).body?.pipeThrough(
    new DecompressionStream('gzip'),
  );
  return new Response(stream);
}

export async function reviewOf(entry: Entry): Promise<ClipReview | undefined> {
  return (await unzipped(idOf('review', entry)))?.json();
}

const nearView = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (!isIntersecting || !(target instanceof HTMLImageElement)) continue;
      target.src = `data:image/webp;base64,${textOf(target.dataset.block ?? '')}`;
      nearView.unobserve(target);
    }
  },
  { rootMargin: '600px' },
);

/** An embedded picture, decoded only as it comes near the screen. */
export function picture(kind: 'sheet' | 'thumbnail', entry: Entry): HTMLImageElement | undefined {
  const id = idOf(kind, entry);
  if (!document.getElementById(id)) return undefined;
  const image = h('img', {
    class: kind,
    'data-block': id,
    alt: kind === 'sheet' ? `Contact sheet of ${entry.clip.name}` : '',
  });
  nearView.observe(image);
  return image;
}

/** A link to a picture beside the page, for paths that motionqc itself would write. */
export function pictureLink(path: string | null | undefined, text: string): HTMLElement | undefined {
  return path?.startsWith('sheets/')
    ? h('a', { href: path.split('/').map(encodeURIComponent).join('/') }, text)
    : undefined;
}
