import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { MotionQcError, messageOf, toErrorRecord } from '../../core/base/errors.js';

const HOST = '127.0.0.1';
/** A request holds a path and a few names at most. */
const LONGEST_BODY = 16_384;

const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

export interface Reply {
  status?: number;
  type: string;
  body: string | Uint8Array;
}

export function jsonReply(value: unknown, status = 200): Reply {
  return { status, type: 'application/json; charset=utf-8', body: JSON.stringify(value) };
}

/** Answers a GET, or a POST with its parsed `body`. Undefined where there is nothing at `path`. */
export type Routes = (method: string, path: string, body?: unknown) => Promise<Reply | undefined>;

/**
 * Any web page can send requests here, by this address or by a name of its own that resolves to it. So the Host must be
 * ours, and so must the Origin, which browsers put on every POST and on every request that another site could read.
 */
function isFromStudio({ headers: { host, origin }, method }: IncomingMessage, port: number): boolean {
  const isOurs = [HOST, 'localhost'].some((name) => host === new URL(`http://${name}:${port}`).host);
  return isOurs && (origin === undefined ? method !== 'POST' : origin === `http://${host}`);
}

async function readBody(request: IncomingMessage): Promise<unknown> {
  const hint = 'Reload the page.';
  if (!(Number(request.headers['content-length']) <= LONGEST_BODY))
    throw new MotionQcError('USAGE', `A request must state a length of at most ${LONGEST_BODY} bytes.`, hint);
  return json(request).catch(() => Promise.reject(new MotionQcError('USAGE', 'The request is not JSON.', hint)));
}

/** The studio's HTTP server, for this machine alone. It maps no address to a file. */
export class StudioServer {
  readonly #server: Server = createServer((request, response) => this.#answer(request, response));
  readonly #routes: Routes;
  readonly #streams = new Set<ServerResponse>();
  #latestEvent = '';

  constructor(routes: Routes) {
    this.#routes = routes;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  get address(): string {
    return `http://${HOST}:${this.port}/`;
  }

  /** Port 0 is any that is free. */
  async listen(port: number): Promise<void> {
    await once(this.#server.listen(port, HOST), 'listening').catch((error) => {
      const cause =
        error.code === 'EADDRINUSE' ? 'is taken, perhaps by another studio' : `cannot be used (${messageOf(error)})`;
      throw new MotionQcError(
        'PORT_TAKEN',
        `Port ${port} ${cause}.`,
        'Choose another with --port; 0 picks a free one.',
      );
    });
  }

  /** Sends an event to every page at /events, and to each that opens later until there is a newer one. */
  broadcast(event: unknown): void {
    this.#latestEvent = `data: ${JSON.stringify(event)}\n\n`;
    for (const stream of this.#streams) stream.write(this.#latestEvent);
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = '', url = '' } = request;
    const [path] = url.split('?');
    const send = ({ status = 200, type, body }: Reply): void =>
      void response.writeHead(status, { ...HEADERS, 'Content-Type': type }).end(body);
    const refuse = (status: number, body: string): void => send({ status, type: 'text/plain; charset=utf-8', body });

    if (!isFromStudio(request, this.port))
      return refuse(403, `The studio answers only its own page, at ${this.address}`);
    if (method === 'GET' && path === '/events') return this.#stream(response);
    try {
      const body = method === 'POST' ? await readBody(request) : undefined;
      const reply = await this.#routes(method === 'HEAD' ? 'GET' : method, path, body);
      if (reply) send(reply);
      else refuse(404, 'There is nothing at this address.');
    } catch (error) {
      send(jsonReply({ error: toErrorRecord(error) }, error instanceof MotionQcError ? 400 : 500));
    }
  }

  #stream(response: ServerResponse): void {
    response
      .writeHead(200, { ...HEADERS, 'Content-Type': 'text/event-stream' })
      .write(`retry: 1000\n\n${this.#latestEvent}`);
    this.#streams.add(response.on('close', () => this.#streams.delete(response)));
  }
}
