import { MotionQcError, messageOf, toErrorRecord } from '../../core/base/errors.js';
import type { MemoryFile } from '../../core/base/memory-platform.js';
import { byteSize } from '../../core/base/text.js';
import { isModelName } from '../../core/formats/read.js';
import type { FileReport } from '../../core/gate/report.js';
import { failedReport } from '../../core/gate/verdict.js';
import type { Dropped } from './messages.js';

// In the worker: from what was dropped to what the engine is given.

/** Bytes. A tab has far less memory than Node, and judging takes several times a file's size. */
const LIMITS = { file: 256e6, all: 1000e6 };
const CONFIG_NAME = 'motionqc.config.json';
/** What is read at once. Any other file is read only if a model or the config names it. */
const ALWAYS_READ = /\.(bin|json|png|jpe?g|webp|ktx2)$/i;

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export interface Intake {
  files: MemoryFile[];
  /** The name of the config. */
  config?: string;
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

/** A JSON file outside any folder whose name hints at a config, and is not that of another file of motionqc's. */
function looksLikeConfig({ name }: Dropped): boolean {
  return /^[^/]*(motionqc|config)[^/]*\.json$/i.test(name) && !/baseline|recipe|receipt/i.test(name);
}

/** The topmost that has the usual name; else the last that looks like one. */
function configAmong(dropped: Dropped[]): Dropped | undefined {
  const depth = ({ name }: Dropped): number => name.split('/').length;
  const named = dropped.filter(({ file }) => file.name === CONFIG_NAME).sort((a, b) => depth(a) - depth(b));
  return named[0] ?? dropped.findLast(looksLikeConfig);
}

/**
 * A drop that holds a model starts afresh, but for a config that was dropped by itself. One that holds none, such as a
 * config or a missing buffer, joins what is there.
 */
export function combine(earlier: Dropped[], dropped: Dropped[]): Dropped[] {
  const config = configAmong(earlier);
  const keepsConfig = !configAmong(dropped);
  const startsAfresh = dropped.some(({ name }) => isModelName(name));
  const kept = earlier.filter((own) =>
    own === config ? keepsConfig && !(startsAfresh && own.name.includes('/')) : !startsAfresh,
  );
  return [...new Map([...kept, ...dropped].map((own) => [own.name, own])).values()];
}

export function takeIn(dropped: Dropped[]): Intake {
  const fits = ({ file }: Dropped): boolean => file.size <= LIMITS.file;
  const models = dropped.filter(({ name }) => isModelName(name));
  const refusals = models
    .filter((own) => !fits(own))
    .map(({ name, file }) => ({ name, error: tooLarge(`${name} is`, file.size, LIMITS.file) }));
  if (refusals.length > 0 && refusals.length === models.length) throw refusals[0].error;
  const wanted = dropped.filter((own) => fits(own) && (isModelName(own.name) || ALWAYS_READ.test(own.name)));
  const total = wanted.reduce((sum, { file }) => sum + file.size, 0);
  if (total > LIMITS.all) throw tooLarge('Together the files are', total, LIMITS.all);
  return {
    files: wanted.map((own) => ({ name: own.name, bytes: read(own) })),
    config: configAmong(dropped)?.name,
    readFile(path) {
      const named = dropped.find(({ name }) => name === path);
      return named && read(named);
    },
    refused: refusals.map(({ name, error }) => failedReport(name, toErrorRecord(error))),
  };
}
