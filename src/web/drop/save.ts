import type { Report } from '../../core/gate/report.js';
import { Attachments } from '../../reporters/attachments.js';
import { htmlReport } from '../../reporters/html.js';
import { h } from '../report/dom.js';

/** Milliseconds for which a download's address stays valid. */
const DOWNLOAD_TIME = 60_000;

export function download(name: string, content: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
}

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Saves the report.html that `check --no-sheets` would write. Its script and style are this page's own. */
export async function savePage(report: Report, blocks: Map<string, Blob>): Promise<void> {
  const attachments = new Attachments();
  for (const [id, blob] of blocks) attachments.add({ id, data: await base64(blob), failing: false });
  const [script, style] = ['page-script', 'page-style'].map((id) => document.getElementById(id)?.textContent ?? '');
  download('report.html', htmlReport(report, attachments.finish(), { script, style }), 'text/html');
}
