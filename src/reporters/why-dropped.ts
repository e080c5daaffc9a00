import type { Finding } from '../core/gate/report.js';

/** Why `fix` dropped a repair, as a clause. */
export const whyDropped = ({ rule, code, message }: Finding): string =>
  code === 'excessive' ? message : `it made ${rule} worse: ${message}`;
