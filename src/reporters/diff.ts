import { escapeMarkdown, plain } from '../core/base/escape.js';
import type { Diff } from '../core/commands/diff/result.js';
import { changedName, describeChange, diffHeadline, skeletonLines } from '../core/gate/changes.js';
import { paint } from './terminal.js';

/** diff.md is read as text too, and holds no HTML, so backslashes serve. Within a word an underscore means nothing. */
function markdown(text: string): string {
  return escapeMarkdown(text)
    .replace(/(?<=[\p{L}\p{N}])(&#95;)+(?=[\p{L}\p{N}])/gu, (run) => run.replaceAll('&#95;', '_'))
    .replace(/&#(33|36|42|91|93|95|124|126);/g, (_, code) => `\\${String.fromCharCode(code)}`);
}

export function diffMarkdown(result: Diff): string {
  const rows = result.clips
    .filter(({ status }) => status !== 'same')
    .map(
      (clip) =>
        `| ${markdown(changedName(clip))} | ${clip.status} | ${clip.worst ? markdown(describeChange(clip)) : ''} | ${clip.sheet ? `[sheet](${encodeURI(clip.sheet)})` : ''} |`,
    );
  const skeleton = skeletonLines(result).map((line) => `- Skeleton: ${markdown(line)}`);
  return [
    `## ${markdown(result.before)} → ${markdown(result.after)}`,
    '',
    `${diffHeadline(result)}.`,
    ...(skeleton.length > 0 ? ['', ...skeleton] : []),
    ...(rows.length > 0 ? ['', '| Clip | Status | Change | |', '|---|---|---|---|', ...rows] : []),
    '',
  ].join('\n');
}

/** `details` is the path of diff.html, or of diff.md. */
export function diffText(result: Diff, details: string): string {
  const changed = result.clips.filter(({ status }) => status !== 'same');
  return [
    ...skeletonLines(result).map((line) => `  ${paint.cyan('skeleton')}  ${plain(line)}`),
    ...changed.map(
      (clip) =>
        `  ${paint.cyan(clip.status.padEnd(8))}  ${paint.bold(plain(changedName(clip)))}${clip.worst ? `: ${plain(describeChange(clip))}` : ''}`,
    ),
    `${diffHeadline(result)}. Details: ${plain(details)}`,
  ].join('\n');
}
