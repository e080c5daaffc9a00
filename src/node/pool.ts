import { availableParallelism } from 'node:os';
import type { MessagePort } from 'node:worker_threads';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Tinypool } from 'tinypool';
import { type ErrorCode, MotionQcError, messageOf } from '../core/base/errors.js';
import type { PoolOptions } from '../core/commands/option-groups.js';
import type { ConfigOptions } from '../core/config/config-options.js';
import { packagePath } from './package.js';
import type { TaskOutcome, Tasks } from './tasks/all.js';

type ResultOf<Task extends keyof Tasks> = Awaited<ReturnType<Tasks[Task]>>;

/** Seconds. A timer of more than 2^31 milliseconds would fire at once. */
const LONGEST_TIMEOUT = 2e6;

function unwrap(outcome: TaskOutcome): unknown {
  if ('value' in outcome) return outcome.value;
  throw new MotionQcError(outcome.error.code as ErrorCode, outcome.error.message, outcome.error.hint);
}

async function startThreads(most: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  return new Tinypool({
    filename: packagePath('dist/worker.js'),
    minThreads: 0,
    maxThreads: most,
    idleTimeout: 60_000,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 4096 },
  });
}

/** Worker threads. A file that hangs or crashes one fails alone, and the thread is replaced. */
export class Pool {
  readonly size: number;
  readonly timeout: number;
  readonly #threads: Promise<Tinypool>;
  /** Tasks wait here and not in the pool, so that the time limit counts only their own running. */
  readonly #inTurn: LimitFunction;

  constructor({ jobs, timeout }: PoolOptions = {}) {
    this.size = Math.ceil(jobs ?? Math.min(availableParallelism(), 8));
    this.timeout = timeout ?? 300;
    this.#inTurn = pLimit(this.size);
    this.#threads = startThreads(this.size);
  }

  /** `ports` are handed over with the input. The time limit counts once for each of the task’s `files`. */
  run<Task extends keyof Tasks>(
    task: Task,
    input: Parameters<Tasks[Task]>[0],
    ports: MessagePort[] = [],
    files = 1,
  ): Promise<ResultOf<Task>> {
    return this.#inTurn(async () => {
      const seconds = Math.min(this.timeout * files, LONGEST_TIMEOUT);
      const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
      const outcome: TaskOutcome = await (await this.#threads)
        .run({ task, input }, { signal, transferList: ports as never })
        .catch((error) => {
          throw signal.aborted
            ? new MotionQcError(
                'TIMED_OUT',
                `${files > 1 ? 'The files were' : 'The file was'} not finished within ${Number(seconds.toPrecision(12))} s.`,
                'Raise --timeout if it is merely large.',
              )
            : new MotionQcError(
                'WORKER_CRASHED',
                `The file crashed its worker: ${messageOf(error)}`,
                'Export it again, or split it if it is very large.',
              );
        });
      return unwrap(outcome);
    }) as Promise<ResultOf<Task>>;
  }

  /** Loads the config in a thread that goes on to check files. That is no file's work, so it has no time limit. */
  async configure(
    named: string[],
    options: ConfigOptions & { project?: string | false },
  ): Promise<ResultOf<'configure'>> {
    const { config, rules, skeleton, mesh, loops, unit, encoding, fbxReader, root, project } = options;
    // An input that is no path could not be sent, and the run refuses it later.
    const inputs = (named.length > 0 ? named : [project]).filter((path) => typeof path === 'string');
    const input = { inputs, config, rules, skeleton, mesh, loops, unit, encoding, fbxReader, root };
    const outcome: TaskOutcome = await (await this.#threads).run({ task: 'configure', input }).catch((error) => {
      throw new MotionQcError(
        'CONFIG_INVALID',
        `Loading the config crashed: ${messageOf(error)}`,
        'Mend the plugin that it names.',
      );
    });
    return unwrap(outcome) as ResultOf<'configure'>;
  }

  /** Starts a thread loading a task's modules, while this one reads the config and finds the files. */
  warmUp(task: keyof Tasks): Promise<void> {
    return this.#inTurn(async () => (await this.#threads).run({ task }).catch(() => {}));
  }

  async close(): Promise<void> {
    this.#inTurn.clearQueue();
    await (await this.#threads).destroy();
  }
}

/** Runs one task in a thread of its own, under the time limit. */
export async function runAlone<Task extends keyof Tasks>(
  task: Task,
  input: Parameters<Tasks[Task]>[0],
  options: PoolOptions,
): Promise<ResultOf<Task>> {
  const pool = new Pool({ ...options, jobs: 1 });
  try {
    return await pool.run(task, input);
  } finally {
    await pool.close();
  }
}
