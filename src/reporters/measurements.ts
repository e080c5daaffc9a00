import type { Measurements } from '../core/commands/measure/result.js';

/** Quoted where needed, and marked as text where a spreadsheet would run it as a formula. */
function cell(text: string): string {
  const safe = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** One row for each frame of each clip. */
function csv({ clips }: Measurements): string {
  const rows = clips.flatMap(({ name, frames, series }) =>
    Array.from({ length: frames }, (_, frame) =>
      [cell(name), frame, ...Object.values(series).map((values) => values[frame] ?? '')].join(),
    ),
  );
  return `${[['clip', 'frame', ...Object.keys(clips[0].series).map(cell)].join(), ...rows].join('\n')}\n`;
}

export function measurementsText(measurements: Measurements, format: 'csv' | 'json' = 'csv'): string {
  return format === 'json' ? `${JSON.stringify(measurements)}\n` : csv(measurements);
}
