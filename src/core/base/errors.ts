/** Codes of faults in the run itself. They end the run with exit code 2. */
const RUN_CODES = [
  'USAGE',
  'CONFIG_INVALID',
  'NO_FILES',
  'OUTPUT_FAILED',
  'OUTPUT_IS_INPUT',
  'READER_MISSING',
  'PROJECT_INVALID',
  'RECIPE_INVALID',
  'EDIT_IMPOSSIBLE',
  'PORT_TAKEN',
] as const;

/** Every other code fails one file, and the run goes on. docs/errors.md explains each. */
export type ErrorCode =
  | (typeof RUN_CODES)[number]
  | 'FILE_UNREADABLE'
  | 'FILE_MISSING'
  | 'OUTPUT_NOT_OURS'
  | 'FILE_EMPTY'
  | 'FILE_TRUNCATED'
  | 'GIT_LFS_POINTER'
  | 'NOT_A_MODEL'
  | 'GLTF_INVALID'
  | 'FBX_INVALID'
  | 'FBX_FORCED_LOD'
  | 'BVH_INVALID'
  | 'BLEND_INVALID'
  | 'RESOURCE_MISSING'
  | 'RESOURCE_REFUSED'
  | 'LIMIT_EXCEEDED'
  | 'SKELETON_MISMATCH'
  | 'RANGE_INVALID'
  | 'NO_LOOP'
  | 'BUDGET_NOT_MET'
  | 'CONVERSION_INVALID'
  | 'FORMAT_CANNOT_HOLD'
  | 'RULE_FAILED'
  | 'TIMED_OUT'
  | 'WORKER_CRASHED'
  | 'RENDER_FAILED'
  | 'INTERNAL';

/** An error as reports hold it, and as it crosses between threads. */
export interface ErrorRecord {
  code: string;
  message: string;
  hint: string;
}

/** A failure with a stable code, its cause (`message`) and its remedy (`hint`). */
export class MotionQcError extends Error {
  override readonly name = 'MotionQcError';
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint: string) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

export function fileTruncated(detail: string): MotionQcError {
  return new MotionQcError(
    'FILE_TRUNCATED',
    `The file is cut short or garbled: ${detail}.`,
    'Export or download it again, and copy it as binary, never as text.',
  );
}

export function isRunError(error: unknown): error is MotionQcError {
  return error instanceof MotionQcError && RUN_CODES.some((code) => code === error.code);
}

/** Libraries throw strings as well as errors. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toErrorRecord(error: unknown): ErrorRecord {
  if (error instanceof MotionQcError) return { code: error.code, message: error.message, hint: error.hint };
  return {
    code: 'INTERNAL',
    message: `motionqc failed unexpectedly: ${messageOf(error)}`,
    hint: 'This is a fault in motionqc. Please report it, with the file if you can share it.',
  };
}

/** Where a command reads several files, an error must say which. */
export async function naming<Result>(path: string, reading: Promise<Result>): Promise<Result> {
  try {
    return await reading;
  } catch (error) {
    const { code, message, hint } = toErrorRecord(error);
    throw message.includes(path) ? error : new MotionQcError(code as ErrorCode, `${path}: ${message}`, hint);
  }
}
