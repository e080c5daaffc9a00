import { type ErrorCode, MotionQcError } from '../../core/base/errors.js';
import type { Progress } from '../../core/base/progress.js';
import { embeddedBlocks, readBlock } from '../report/source.js';
import type { TaskReply, Tasks } from './messages.js';

async function startWorker(): Promise<Worker> {
  const script = await (await readBlock(embeddedBlocks(), 'worker'))?.arrayBuffer();
  return new Worker(URL.createObjectURL(new Blob([script ?? ''], { type: 'text/javascript' })));
}

/** The page's side of the worker. It is started at once, so that it has loaded by the time that files come. */
export class Judge {
  #worker = this.#start();
  readonly #waiting = new Set<(error: Error) => void>();

  async run<Task extends keyof Tasks>(
    task: Task,
    input: Parameters<Tasks[Task]>[0],
    onProgress?: (progress: Progress) => void,
  ): Promise<Awaited<ReturnType<Tasks[Task]>>> {
    const worker = await this.#worker;
    const { port1, port2 } = new MessageChannel();
    return new Promise<Awaited<ReturnType<Tasks[Task]>>>((resolve, reject) => {
      this.#waiting.add(reject);
      port1.onmessage = ({ data }: MessageEvent<TaskReply>) => {
        if ('progress' in data) return onProgress?.(data.progress);
        this.#waiting.delete(reject);
        port1.close();
        if ('value' in data) resolve(data.value as Awaited<ReturnType<Tasks[Task]>>);
        else reject(new MotionQcError(data.error.code as ErrorCode, data.error.message, data.error.hint));
      };
      worker.postMessage({ task, input }, [port2]);
    });
  }

  /** Ends the work at once. The new worker knows nothing of earlier drops. */
  cancel(): void {
    this.#worker.then((worker) => worker.terminate());
    this.#worker = this.#start();
    this.#fail(new DOMException('The work was cancelled.', 'AbortError'));
  }

  async #start(): Promise<Worker> {
    const worker = await startWorker();
    worker.addEventListener('error', ({ message = 'it could not start' }) =>
      this.#fail(
        new MotionQcError(
          'WORKER_CRASHED',
          `The page’s worker failed: ${message}.`,
          'Reload the page, or use "motionqc check".',
        ),
      ),
    );
    return worker;
  }

  #fail(error: Error): void {
    for (const reject of this.#waiting) reject(error);
    this.#waiting.clear();
  }
}
