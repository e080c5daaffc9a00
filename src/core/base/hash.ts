import { sha256 as digest } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** The SHA-256 of the parts one after another, in hex. Text is hashed as UTF-8. */
export function sha256(...parts: (string | Uint8Array)[]): string {
  const hash = digest.create();
  for (const part of parts) hash.update(typeof part === 'string' ? utf8ToBytes(part) : part);
  return bytesToHex(hash.digest());
}
