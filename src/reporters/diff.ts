import { escapeMarkdown, plain } from '../core/base/escape.js';
import type { Diff } from '../core/commands/diff/result.js';
import { changedName, describeChange, diffHeadline, fileLines } from '../core/compare/describe.js';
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
  const whole = fileLines(result).map(
    ({ topic, text, sheet }) => `- ${topic}: ${markdown(text)}${sheet ? ` ([sheet](${encodeURI(sheet)}))` : ''}`,
  );
  return [
    `## ${markdown(result.before)} → ${markdown(result.after)}`,
    '',
    `${diffHeadline(result)}.`,
    ...(whole.length > 0 ? ['', ...whole] : []),
    ...(rows.length > 0 ? ['', '| Clip | Status | Change | |', '|---|---|---|---|', ...rows] : []),
    '',
  ].join('\n');
}

/** `details` is the path of diff.html, or of diff.md. */
export function diffText(result: Diff, details: string): string {
  const changed = result.clips.filter(({ status }) => status !== 'same');
  return [
    ...fileLines(result).map(({ topic, text }) => `  ${paint.cyan(topic.padEnd(8))}  ${plain(text)}`),
    ...changed.map(
      (clip) =>
        `  ${paint.cyan(clip.status.padEnd(8))}  ${paint.bold(plain(changedName(clip)))}${clip.worst ? `: ${plain(describeChange(clip))}` : ''}`,
    ),
    `${diffHeadline(result)}. Details: ${plain(details)}`,
  ].join('\n');
}
