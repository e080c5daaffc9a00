import { gzipSync } from 'node:zlib';
import { VERSION } from '../../core/base/version.generated.js';
import type { BuildOptions } from '../../core/commands/build/options.js';
import { loadRules } from '../../core/config/plugins.js';
import type { Notice, Report } from '../../core/gate/report.js';
import { conclude, failedReport } from '../../core/gate/verdict.js';
import { Attachments } from '../../reporters/attachments.js';
import { attach } from '../check/publish.js';
import { nodePlatform } from '../platform.js';
import { drawSheets } from '../render/sheets.js';
import type { ReportFolder } from '../report-folder.js';
import { writeReports } from '../write-reports.js';
import type { BuildRun, Made } from './make.js';

const SETS_UNUSED: Notice = {
  code: 'SETS_NOT_APPLIED',
  message:
    'None of the config’s state sets takes in an output of this recipe. To gate a tier by one, list the tier’s "out" in its "files".',
};

/** Judges what was made, and writes the report and the sheets into `out`. No output is touched. */
export async function gateBuild(
  { config, pool, advance }: BuildRun,
  { outputs }: Made,
  options: BuildOptions,
  out: ReportFolder,
): Promise<Report> {
  const { sheets = true, html = true, baseline, maxWarnings } = options;
  const judged = outputs.flatMap(({ name, path, isTier, made, error }) =>
    made ? { name, path, isTier, made, error } : [],
  );

  const gated = await pool.run(
    'gateOutputs',
    { outputs: judged, sheets, reviews: html, baseline: baseline || undefined, config },
    [],
    judged.length + 1,
  );
  advance('gate');

  const models = gated.files.flatMap(({ model }, at) => (judged[at].isTier && model) || []);
  const drawn = await drawSheets([{ models, sheets: gated.sheets, folder: 'sheets' }], out, options);
  const attachments = html ? new Attachments(options.maxHtmlSize) : undefined;
  for (const { report, reviews, model } of gated.files) {
    for (const clip of report.clips)
      clip.sheet = drawn.paths[0][gated.sheets.findIndex(({ title }) => title === clip.name)] ?? null;
    if (attachments)
      attach(
        { report, reviews, model: model && gzipSync(model, { level: 4 }), pictures: [], resources: [] },
        attachments,
      );
  }

  const files = outputs.map(
    ({ path, error }) => gated.files.find(({ report }) => report.path === path)?.report ?? failedReport(path, error),
  );
  const report = conclude({
    tool: { name: 'motionqc', version: VERSION },
    ruleSet: config.ruleSet,
    rules: (await loadRules(nodePlatform, config.plugins)).map(({ id, summary }) => ({ id, summary })),
    maxWarnings,
    notices: [
      ...drawn.notices,
      ...(config.stateSets.length > 0 && gated.sets.length === 0 && judged.length > 0 ? [SETS_UNUSED] : []),
    ],
    staleBaseline: [],
    files,
    sets: gated.sets,
  });
  await writeReports(out, report, options, attachments);
  advance('sheets');
  return report;
}
