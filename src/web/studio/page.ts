import { type ErrorRecord, toErrorRecord } from '../../core/base/errors.js';
import { listed } from '../../core/base/text.js';
import type { Declarable, RepairPreview, StudioEvent, StudioState } from '../../reporters/studio-state.js';
import { ReportApp } from '../report/app.js';
import { h } from '../report/dom.js';
import type { Declaring, Repairs } from '../report/source.js';
import { createBanner } from './banner.js';
import { ChangesBar } from './changes-bar.js';
import { closeSavedRepair } from './repairs.js';

const STOPPED: ErrorRecord = {
  code: 'The studio has stopped.',
  message: 'What is shown may be out of date.',
  hint: 'Run "motionqc studio" again, and this page carries on.',
};

const reach = (path: string, init?: RequestInit): Promise<Response> =>
  fetch(path, init).catch(() => Promise.reject(new Error(`${STOPPED.code} ${STOPPED.hint}`)));

async function request<Result>(path: string, body?: object): Promise<Result> {
  const response = await reach(path, body && { method: 'POST', body: JSON.stringify(body) });
  const result = await response.json();
  if (!response.ok) throw new Error(`${result.error.message} ${result.error.hint}`);
  return result;
}

function statusText({ progress, waiting, revision }: StudioEvent, isComparing: boolean): string {
  if (progress && progress.total > 1) return `Checking ${progress.done} of ${progress.total}`;
  return progress || !revision ? 'Checking' : waiting.length > 0 ? 'Waiting' : isComparing ? 'Comparing' : 'Watching';
}

/** The page of `motionqc studio`. The server's events say when there is a new state to fetch. */
export function startStudio(): void {
  const status = h('span', { id: 'live', class: 'live' });
  const changesBar = new ChangesBar((id) => request('/undo', { id }).then(closeSavedRepair));
  const app = new ReportApp(changesBar.button, status);
  const showActivity = createBanner();
  /** The models of repairs, which no state lists. */
  const repaired = new Set<string | undefined>();
  const repairs: Repairs = {
    async preview(job) {
      const preview = await request<RepairPreview>('/repair', job);
      repaired.add(preview.model);
      return preview;
    },
    save: async ({ model }) => `Saved as ${(await request<{ path: string }>('/save', { model })).path}.`,
  };
  const declaringBy = (declarable: Declarable): Declaring => ({
    ...declarable,
    propose: (declaration) => request('/propose', { declaration }),
    declare: (declaration, proposed) => request('/declare', { declaration, proposed }),
  });
  const setStatus = (text: string): void => {
    status.textContent = text;
    status.dataset.state = text.split(' ')[0].toLowerCase();
  };
  let wanted: string | undefined;
  let latest: StudioEvent | undefined;
  let isComparing = false;
  let shown: string | undefined;

  const load = async ({ revision, inputs }: StudioEvent): Promise<void> => {
    wanted = revision;
    const whole = await request<StudioState>('/state.json');
    // Many checks change nothing, and a page that is built anew loses a click or a selection.
    const text = JSON.stringify(whole);
    if (wanted !== revision || text === shown) return;
    shown = text;
    const { report, blocks, declarable, changes, ...state } = whole;
    isComparing = state.exports.some((told) => told.isComparing);
    if (latest) setStatus(statusText(latest, isComparing));
    changesBar.show(changes);
    const declaring = declaringBy(declarable);
    const ids = new Set(blocks);
    const has = (id: string): boolean => ids.has(id) || repaired.has(id);
    if (report)
      app.show({ ...state, report, repairs, declaring, has, fetch: reach, addressOf: (id) => `/blocks/${id}` });
    else
      app.showNothing({
        title: 'Waiting for an export',
        note: `Save an FBX, glTF, VRM or BVH file into ${listed(inputs, 3)}`,
      });
  };
  const stop = (): void => {
    [wanted, shown] = [undefined, undefined];
    setStatus('Stopped');
    showActivity({ waiting: [], problem: STOPPED });
  };

  app.showNothing({ title: 'motionqc studio', note: 'Checking the files…' });
  const events = new EventSource('/events');
  events.addEventListener('error', stop);
  events.addEventListener('message', ({ data }) => {
    const event: StudioEvent = JSON.parse(data);
    latest = event;
    setStatus(statusText(event, isComparing));
    showActivity(event);
    if (event.revision !== wanted)
      load(event).catch((error) => {
        // If the studio has stopped, that has been said.
        if (wanted === event.revision) showActivity({ waiting: [], problem: toErrorRecord(error) });
      });
  });
}
