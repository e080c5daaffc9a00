import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { printable } from '../core/base/escape.js';
import { judgedIn, type Occurrence, occurrences, problems, sentence, UNREADABLE } from '../core/gate/occurrences.js';
import type { Report } from '../core/gate/report.js';
import { clipsText } from './causes.js';
import { notJudged, notJudgedSentence } from './not-judged.js';

/** SARIF reads square brackets as links and braces as placeholders. */
function message(text: string): { text: string } {
  return {
    text: printable(text)
      .replace(/[\\[\]]/g, '\\$&')
      .replace(/[{}]/g, '$&$&'),
  };
}

/** Leaves out the frame, joint and value, which move with every export while the fault stays the same. */
function fingerprint({ file, clip, copy, finding }: Occurrence): string {
  const identity = [
    file.path,
    clip?.name,
    copy,
    finding.rule,
    clip ? undefined : finding.code,
    ...(finding.subject ? [finding.subject] : []),
    ...(finding.accept ? [finding.accept] : []),
    ...(file.set === undefined ? [] : [file.set, finding.code]),
  ];
  return createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 32);
}

const BASELINE_STATES = { new: 'new', worse: 'updated', existing: 'unchanged' };

function locationOf(path: string, startLine = 1): object {
  const uri = isAbsolute(path) ? pathToFileURL(path).href : path.split('/').map(encodeURIComponent).join('/');
  return { artifactLocation: { uri }, region: { startLine } };
}

export function sarifReport(report: Report): object {
  const rules = [...report.rules, { id: UNREADABLE, summary: 'The file could not be read.' }];
  const existing = occurrences(judgedIn(report)).filter(({ finding }) => finding.waived?.id === 'existing');
  const results = [...problems(report), ...existing].map((occurrence) => {
    const { file, clip, finding } = occurrence;
    const { rule, severity, frame, sourceFrame, time, joint, value, limit, unit, clips, causedBy, status, namedIn } =
      finding;
    const facts = [sentence(occurrence), clipsText(finding), causedBy && `caused by ${causedBy}`].filter(Boolean);
    return {
      ruleId: rule,
      ruleIndex: rules.findIndex(({ id }) => id === rule),
      level: severity === 'info' ? 'note' : severity,
      baselineState: report.against && BASELINE_STATES[status ?? 'new'],
      message: message(`${facts.join('; ')}. ${finding.hint}`),
      locations: [
        {
          physicalLocation: locationOf(file.path),
          logicalLocations: clip && [{ name: clip.name, kind: 'object' }],
        },
      ],
      relatedLocations: namedIn?.map(({ name, file: path, line }, id) => ({
        id,
        physicalLocation: locationOf(path, line),
        message: message(`Names ${name}.`),
      })),
      // GitHub reads only the second, and without it would make one from the bytes of the model's first "line".
      partialFingerprints: {
        'motionqc/v1': fingerprint(occurrence),
        primaryLocationLineHash: `${fingerprint(occurrence).slice(0, 16)}:1`,
      },
      properties: {
        set: file.set,
        clip: clip?.name,
        frame,
        sourceFrame,
        time,
        joint,
        value,
        limit,
        unit,
        clips,
        causedBy,
        status,
      },
    };
  });
  const unjudged = notJudged(judgedIn(report));
  const toolExecutionNotifications = unjudged.reasons.map((reason) => ({
    level: 'note',
    message: message(notJudgedSentence({ ...unjudged, checks: reason.checks, reasons: [reason] }) ?? ''),
    properties: { checks: reason.checks, rules: reason.rules },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            ...report.tool,
            rules: rules.map(({ id, summary }) => ({ id, shortDescription: { text: summary } })),
          },
        },
        invocations: [
          { executionSuccessful: true, toolExecutionNotifications, properties: { notJudged: unjudged.checks } },
        ],
        results,
      },
    ],
  };
}
