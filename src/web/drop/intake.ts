import { basename } from 'pathe';
import { MotionQcError, messageOf, toErrorRecord } from '../../core/base/errors.js';
import type { MemoryFile } from '../../core/base/memory-platform.js';
import { byteSize } from '../../core/base/text.js';
import type { FileReport } from '../../core/gate/report.js';
import { failedReport } from '../../core/gate/verdict.js';
import type { Dropped, Sorted } from './messages.js';

// In the worker: from what was dropped to what the engine is given.

/** Bytes. A tab has far less memory than Node, and judging takes several times a file's size. */
const LIMITS = { file: 256e6, all: 1000e6 };
/** What is read at once. Any other file is read only if a model or the config names it. */
const ALWAYS_READ = /\.(bin|png|jpe?g|webp|ktx2)$/i;

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export interface Intake {
  files: MemoryFile[];
  /** Their names. */
  config?: string;
  baseline?: string;
  /** The names of the files that `readFile` has given. */
  asked: Set<string>;
  readFile(path: string): ArrayBuffer | undefined;
  /** The models that are too large. */
  refused: FileReport[];
}

function tooLarge(subject: string, bytes: number, limit: number): MotionQcError {
  return new MotionQcError(
    'LIMIT_EXCEEDED',
    `${subject} ${byteSize(bytes)}; this page’s limit is ${byteSize(limit)}.`,
    'Use "motionqc check" or "motionqc studio", which take more.',
  );
}

function read({ name, file }: Dropped): ArrayBuffer {
  if (file.size > LIMITS.file) throw tooLarge(`${name} is`, file.size, LIMITS.file);
  try {
    return new FileReaderSync().readAsArrayBuffer(file);
  } catch (error) {
    throw new MotionQcError(
      'FILE_UNREADABLE',
      `Could not read ${name}: ${messageOf(error)}`,
      'If it has changed, drop it again.',
    );
  }
}

export function takeIn(dropped: Sorted[]): Intake {
  const fits = ({ file }: Dropped): boolean => file.size <= LIMITS.file;
  const models = dropped.filter(({ role }) => role === 'model');
  const refusals = models
    .filter((own) => !fits(own))
    .map(({ name, file }) => ({ name, error: tooLarge(`${name} is`, file.size, LIMITS.file) }));
  if (refusals.length > 0 && refusals.length === models.length) throw refusals[0].error;
  const wanted = dropped.filter((own) => fits(own) && (own.role === 'model' || ALWAYS_READ.test(own.name)));
  const total = wanted.reduce((sum, { file }) => sum + file.size, 0);
  if (total > LIMITS.all) throw tooLarge('Together the files are', total, LIMITS.all);
  const asked = new Set<string>();
  const nameOf = (wanted: Sorted['role']): string | undefined => dropped.find(({ role }) => role === wanted)?.name;
  return {
    files: wanted.map((own) => ({ name: own.name, bytes: read(own) })),
    config: nameOf('config'),
    baseline: nameOf('baseline'),
    asked,
    readFile(path) {
      // A buffer or a texture that was dropped by itself has lost its folder.
      const isLoose = ({ name }: Sorted): boolean => name === basename(path) && ALWAYS_READ.test(name);
      const named = dropped.find(({ name }) => name === path) ?? dropped.find(isLoose);
      if (named) asked.add(named.name);
      return named && read(named);
    },
    refused: refusals.map(({ name, error }) => failedReport(name, toErrorRecord(error))),
  };
}
