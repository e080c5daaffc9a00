import { toErrorRecord } from '../../core/base/errors.js';
import type { Progress } from '../../core/base/progress.js';
import type { Packed } from '../../reporters/versions.js';
import { currentPlace } from '../report/address.js';
import { ReportApp } from '../report/app.js';
import { h } from '../report/dom.js';
import type { Repairs } from '../report/source.js';
import { createBanner } from '../studio/banner.js';
import { chosenFiles, droppedFiles } from './choose.js';
import { createHeldList } from './held-list.js';
import { afterCheck, combine, type Held } from './holding.js';
import { Judge } from './judge.js';
import type { Checked, Dropped } from './messages.js';
import { download, savePage } from './save.js';

const TITLE = { title: 'motionqc', note: 'A QC gate for skeletal animation' };

const UNCHECKED = { title: 'Nothing was checked', note: TITLE.note };

const button = (id: string, label: string, onclick: () => void): HTMLElement =>
  h('button', { type: 'button', id, onclick }, label);

/** The blocks of the report that is shown, each with an address. */
class HeldBlocks {
  readonly blobs = new Map<string, Blob>();
  readonly addresses = new Map<string, string>();

  add([id, bytes]: Packed): Blob {
    const blob = new Blob([bytes as Uint8Array<ArrayBuffer>]);
    if (!this.addresses.has(id)) this.addresses.set(id, URL.createObjectURL(blob));
    return blob;
  }

  replace(blocks: Packed[]): void {
    for (const address of this.addresses.values()) URL.revokeObjectURL(address);
    this.addresses.clear();
    this.blobs.clear();
    for (const block of blocks) this.blobs.set(block[0], this.add(block));
  }
}

function createRepairs(judge: Judge, held: HeldBlocks): Repairs {
  const files = new WeakMap<object, Uint8Array>();
  return {
    async preview(job) {
      const { preview, model, bytes } = await judge.run('repair', job);
      if (model) held.add(model);
      files.set(preview, bytes);
      return preview;
    },
    async save(preview) {
      const name = preview.report.path.split('/').at(-1) as string;
      download(name, files.get(preview) as Uint8Array<ArrayBuffer>, 'application/octet-stream');
      return `Saved as ${name}, among your downloads.`;
    },
  };
}

function listenForFiles(take: (files: Dropped[] | Promise<Dropped[]>) => void): void {
  const { classList } = document.body;
  for (const input of document.querySelectorAll<HTMLInputElement>('#drop input')) {
    input.addEventListener('change', () => {
      take(chosenFiles(input));
      // So that the same file can be chosen again after its next export.
      input.value = '';
    });
  }
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    classList.add('dragging');
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || classList.remove('dragging'));
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    classList.remove('dragging');
    take(droppedFiles(event.dataTransfer));
  });
}

/** dist/studio.html, which judges the files that are dropped on it. */
export function startDrop(): void {
  const judge = new Judge();
  const held = new HeldBlocks();
  const repairs = createRepairs(judge, held);
  let checked: Checked | undefined;
  let shownPaths: string[] = [];
  const saving = h(
    'span',
    { class: 'tools', hidden: true },
    button('save-page', 'Save report', () => checked && savePage(checked.report, held.blobs)),
    button('save-json', 'Save JSON', () =>
      download('report.json', `${JSON.stringify(checked?.report, null, 2)}\n`, 'application/json'),
    ),
  );
  const app = new ReportApp(saving);
  const showActivity = createBanner();
  const [bar, said] = [h('progress', { 'aria-label': 'Progress' }), h('span', { role: 'status' })];
  const working = h(
    'div',
    { id: 'working', hidden: true },
    said,
    bar,
    button('cancel', 'Cancel', () => judge.cancel()),
  );
  document.getElementById('banner')?.after(working);
  let files: Held[] = [];
  /** Counts the changes to `files`, so that a check which was overtaken can tell. */
  let changes = 0;
  /** Drops are taken in in their order, however long a folder takes to list. */
  let taking: Promise<unknown> = Promise.resolve();

  const showProgress = ({ done, total }: Progress): void => {
    said.textContent = `Checking ${total > 1 ? `file ${Math.min(done + 1, total)} of ${total}` : 'the file'}…`;
    if (done > 0) Object.assign(bar, { max: total, value: done });
  };
  const show = (result: Checked | undefined): void => {
    checked = result;
    held.replace(result?.blocks ?? []);
    saving.hidden = !result;
    document.body.classList.toggle('has-report', result !== undefined);
    if (!result) {
      app.showNothing(files.length > 0 ? UNCHECKED : TITLE);
      return;
    }
    const { addresses } = held;
    const { report, exports, place } = result;
    // The open clip, the filter and the scroll were of other files, unless one of those has come again.
    const { file } = currentPlace();
    const isKept = report.files.some(({ path }) => (file ? path === file : shownPaths.includes(path)));
    if (!isKept) {
      app.showNothing(TITLE);
      history.replaceState(null, '', '#');
    }
    shownPaths = report.files.map(({ path }) => path);
    app.show({
      report,
      exports,
      place,
      config: place?.config,
      repairs,
      omitted: [],
      has: (id) => addresses.has(id),
      addressOf: (id) => addresses.get(id) ?? '',
    });
  };

  const setBusy = (isBusy: boolean): void => {
    working.hidden = !isBusy;
    // What is on the page is about the files before.
    document.body.classList.toggle('busy', isBusy);
    for (const stale of [saving, document.getElementById('app')]) stale?.toggleAttribute('inert', isBusy);
  };
  /** Checks what `update` makes of the files. */
  const change = async (update: () => Promise<Held[]>): Promise<void> => {
    const turn = ++changes;
    showActivity({ waiting: [] });
    said.textContent = 'Reading…';
    bar.removeAttribute('value');
    setBusy(true);
    let result: Checked | undefined;
    try {
      const taken = taking.then(async () => {
        files = await update();
        showHeld(files);
      });
      taking = taken.catch(() => {});
      await taken;
      if (turn === changes && files.length > 0) result = await judge.run('check', files, showProgress);
    } catch (error) {
      const isCancelled = error instanceof DOMException && error.name === 'AbortError';
      if (!isCancelled && turn === changes) showActivity({ waiting: [], problem: toErrorRecord(error) });
    }
    if (turn !== changes) return;
    if (result) files = afterCheck(files, result);
    showHeld(files);
    setBusy(false);
    show(result);
  };
  const showHeld = createHeldList((left) =>
    change(async () => files.filter(({ file }) => left.some((own) => own.file === file))),
  );

  show(undefined);
  listenForFiles((dropped) => change(async () => combine(files, await judge.run('sort', await dropped))));
}
