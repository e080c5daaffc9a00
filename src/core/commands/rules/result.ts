/** A rule as it is configured for files that no override matches. */
export interface RuleDescription {
  id: string;
  summary: string;
  scope: 'clip' | 'file' | 'set';
  reports: string;
  blocks: string;
  severity: string;
  options: { name: string; value: unknown; description: string }[];
  /** The names of its repairs. */
  repairs: string[];
}
