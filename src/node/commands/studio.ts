import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { parseWith } from '../../core/base/json.js';
import { WAYS } from '../../core/commands/studio/declaration.js';
import { DEFAULT_PORT, type StudioOptions } from '../../core/commands/studio/options.js';
import { studioPage } from '../../reporters/html.js';
import type { Activity, StudioEvent } from '../../reporters/studio-state.js';
import { type Listener, LiveCheck } from '../studio/live-check.js';
import { jsonReply, type Reply, type Routes, StudioServer } from '../studio/server.js';
import { Session } from '../studio/session.js';
import { readPageCode } from '../write-reports.js';

/** The page asks for one model at a time, so only this process's memory sets a cap. */
const MEGABYTES_HELD = 2000;

export interface Studio {
  address: string;
  close(): Promise<void>;
}

const repairRequest = z.object({ path: z.string(), rule: z.string().optional(), ending: z.string().optional() });
const saveRequest = z.object({ model: z.string() });
const undoRequest = z.object({ id: z.string() });
const place = z.int().nonnegative();
const about = { path: z.string(), clip: place.optional() };
const declarationRequest = z.object({
  declaration: z.union([
    z.object({ ...about, finding: place, way: z.enum(WAYS) }),
    z.object({ ...about, setting: z.string(), value: z.union([z.string(), z.number(), z.array(z.string())]) }),
    z.object({ ...about, accept: z.string() }),
  ]),
  proposed: z.string().optional(),
});

/** `checked` resolves when the first check has ended. */
function routesOf(session: Session, page: string, checked: Promise<void>, activity: () => Activity): Routes {
  const report = async (): Promise<Reply> => {
    await checked;
    const { report: current } = session;
    return current ? jsonReply(current) : jsonReply({ error: activity().problem }, 503);
  };
  return async (method, path, body) => {
    const given = <Request>(schema: z.ZodType<Request>): Request => parseWith(schema, body, 'The request');
    switch (`${method} ${path}`) {
      case 'GET /':
        return { type: 'text/html; charset=utf-8', body: page };
      case 'GET /report.json':
        return report();
      case 'GET /state.json':
        return jsonReply(session.state);
      case 'POST /repair':
        return jsonReply(await session.previewRepair(given(repairRequest)));
      case 'POST /save':
        return jsonReply({ path: await session.saveRepair(given(saveRequest).model) });
      case 'POST /propose':
        return jsonReply(session.propose(given(declarationRequest).declaration));
      case 'POST /declare': {
        const { declaration, proposed } = given(declarationRequest);
        await session.declare(declaration, proposed);
        return jsonReply({});
      }
      case 'POST /undo':
        await session.undo(given(undoRequest).id);
        return jsonReply({});
    }
    const id = method === 'GET' ? /^\/blocks\/([\w-]+)$/.exec(path)?.[1] : undefined;
    if (!id) return undefined;
    // A page may ask for a block that a newer export has just displaced. That is no error: its next state is on the way.
    const block = session.block(id);
    return { status: block ? 200 : 204, type: 'application/gzip', body: block ?? '' };
  };
}

/** Serves a page that shows the report on the inputs, and keeps it current. `listener` is told of each check too. */
export async function studio(
  inputs: string[],
  { port, ...options }: StudioOptions,
  listener?: Listener,
): Promise<Studio> {
  const event: StudioEvent = { inputs, waiting: [] };
  let markChecked = (): void => {};
  const checked = new Promise<void>((resolve) => {
    markChecked = resolve;
  });
  const session: Session = new Session(
    options,
    (...task) => live.run(...task),
    () => server.broadcast(Object.assign(event, { revision: randomUUID() })),
  );
  const server = new StudioServer(routesOf(session, studioPage(await readPageCode()), checked, () => event));
  const live = new LiveCheck(
    inputs,
    { ...options, sheets: false, maxHtmlSize: MEGABYTES_HELD },
    {
      onRun(run, basis) {
        session.accept(run, basis);
        markChecked();
        return listener?.onRun(run, basis);
      },
      onStopped: () => session.withdraw(),
      onActivity(activity) {
        server.broadcast(Object.assign(event, activity));
        if (activity.problem) markChecked();
        listener?.onActivity(activity);
      },
    },
  );
  const close = async (): Promise<void> => {
    server.close();
    await live.close();
  };
  try {
    await server
      .listen(port ?? DEFAULT_PORT)
      .catch((error) => (port === undefined ? server.listen(0) : Promise.reject(error)));
    server.broadcast(event);
    await live.start();
  } catch (error) {
    await close();
    throw error;
  }
  return { address: server.address, close };
}
