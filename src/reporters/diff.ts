import { escapeMarkdown, plain } from '../core/base/escape.js';
import { count, listed } from '../core/base/text.js';
import { describeChange } from '../core/judge/changes.js';
import type { Comparison } from '../core/judge/comparison.js';
import type { Diff } from '../core/operations/results.js';
import { paint } from './terminal.js';

function skeletonLines({ skeleton }: Comparison): string[] {
  const kinds = [...new Set(skeleton.map(({ kind }) => kind))];
  const words: Record<string, string> = { missing: 'removed', extra: 'added' };
  return kinds.map(
    (kind) =>
      `joints ${words[kind] ?? kind}: ${listed(
        skeleton.filter((change) => change.kind === kind).map(({ detail }) => detail),
        12,
      )}`,
  );
}

function headline({ differs, clips, tolerance }: Comparison): string {
  const changed = clips.filter(({ status }) => status !== 'same').length;
  return differs
    ? `${changed} of ${count(clips.length, 'clip')} changed (tolerance ${tolerance} mm)`
    : `No motion differs by more than ${tolerance} mm in ${count(clips.length, 'clip')}`;
}

export function diffMarkdown(result: Diff): string {
  const rows = result.clips
    .filter(({ status }) => status !== 'same')
    .map(
      (clip) =>
        `| ${escapeMarkdown(clip.name)} | ${clip.status} | ${escapeMarkdown(describeChange(clip))} | ${clip.sheet ? `[sheet](${encodeURI(clip.sheet)})` : ''} |`,
    );
  return [
    `## ${escapeMarkdown(result.before)} → ${escapeMarkdown(result.after)}`,
    '',
    `${headline(result)}.`,
    '',
    ...skeletonLines(result).map((line) => `- Skeleton: ${escapeMarkdown(line)}`),
    ...(rows.length > 0 ? ['', '| Clip | Status | Change | |', '|---|---|---|---|', ...rows] : []),
    '',
  ].join('\n');
}

/** `details` is the path of diff.md. */
export function diffText(result: Diff, details: string): string {
  const changed = result.clips.filter(({ status }) => status !== 'same');
  return [
    ...skeletonLines(result).map((line) => `  ${paint.cyan('skeleton')}  ${plain(line)}`),
    ...changed.map(
      (clip) =>
        `  ${paint.cyan(clip.status.padEnd(8))}  ${paint.bold(plain(clip.name))}${clip.worst ? `: ${plain(describeChange(clip))}` : ''}`,
    ),
    `${headline(result)}. Details: ${plain(details)}`,
  ].join('\n');
}
