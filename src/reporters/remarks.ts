import { type Omission, remarkOn } from '../core/account/omission.js';
import { plain } from '../core/base/escape.js';
import type { Exported } from '../core/export/result.js';
import { paint } from './terminal.js';

export function remarkLines({ notes, warnings }: { notes: string[]; warnings: string[] }): string[] {
  return [
    ...notes.map((note) => `  note     ${plain(note)}`),
    ...warnings.map((warning) => `  ${paint.yellow('warning')}  ${plain(warning)}`),
  ];
}

export function omissionLines(omissions: Omission[]): string[] {
  const remarks = { notes: [], warnings: [] };
  remarkOn(remarks, omissions);
  return remarkLines(remarks);
}

export function exportLines(exported?: Exported): string[] {
  if (!exported) return [];
  const { format, errorMillimetres } = exported;
  const measured = `As ${format.toUpperCase()}, read back within ${errorMillimetres.toFixed(3)} mm`;
  return [`${measured}${exported.notes.length + exported.warnings.length > 0 ? ':' : '.'}`, ...remarkLines(exported)];
}
