import { count } from '../core/base/text.js';

/** What the terminal and the page say of a baseline's entries that match no finding. */
export function staleText(entries: number): string {
  const counted = count(entries, 'baseline entry no longer applies', 'baseline entries no longer apply');
  return `${counted}; prune with --update-baseline`;
}
