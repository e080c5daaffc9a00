import { fileTruncated } from '../../../base/errors.js';
import { type FBXDocument, isLegacyDocument, upgradeLegacyDocument } from '../babylon/index.js';
import { useUsualClock } from '../clock.js';
import { keySavedShapes } from '../legacy.js';
import { isBinary, parseBinary } from './binary.js';
import { parseText } from './text.js';
import type { Places } from './values.js';

/** The file's records, in either form. It refuses a file that is cut short, nests too deeply or claims too much data. */
export function parseRecords(bytes: Uint8Array, encoding?: string, places?: Places): FBXDocument {
  return isBinary(bytes) ? parseBinary(bytes, encoding, places) : parseText(bytes, encoding, places);
}

/** The records in the layout of FBX 6 or 7, with times in the usual ticks. */
export function parseFbx(bytes: Uint8Array, encoding?: string, places?: Places): FBXDocument {
  const parsed = parseRecords(bytes, encoding, places);
  useUsualClock(parsed);
  if (isLegacyDocument(parsed)) {
    keySavedShapes(parsed);
    return upgradeLegacyDocument(parsed);
  }
  const missing = ['Objects', 'Connections'].find((name) => !parsed.nodes.some((node) => node.name === name));
  if (missing) throw fileTruncated(`it has no ${missing} section`);
  return parsed;
}
