import type { Support } from '../measure/sampled-clip.js';
import type { Classifier } from './classifier.js';
import type { Movement } from './clip-name.js';
import weights from './weights.json' with { type: 'json' };

// Written by `npm run train`; docs/accuracy.md gives how often they are right.

export const MOVEMENT_MODEL = weights.movement as Classifier<Movement>;
export const SUPPORT_MODEL = weights.support as Classifier<Support>;
