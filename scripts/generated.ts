import { z } from 'zod';
import { buildReceiptSchema } from '../src/core/build/results.js';
import { recipeSchema } from '../src/core/commands/build/recipe.js';
import { receiptSchema } from '../src/core/commands/convert/result.js';
import { diffSchema } from '../src/core/commands/diff/result.js';
import { manifestSchema } from '../src/core/commands/inspect/manifest.js';
import { editorSchema } from '../src/core/config/config-schema.js';
import { BUILT_IN_RULES, optionsOf } from '../src/core/config/rules.js';
import { baselineSchema } from '../src/core/gate/baseline-entry.js';
import { reportSchema } from '../src/core/gate/report.js';
import { VOCABULARY } from '../src/core/profile/vocabulary.js';
import { rigMapSchema } from '../src/core/rig/rig-map.js';

/** As inputs, so that a schema of today accepts the fields that a later release adds. */
const jsonSchema = (schema: z.ZodType): string =>
  `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }), null, 2)}\n`;

const RULES_INTRODUCTION = `# Rules

<!-- Written by \`npm run generate\` from the rules' own metadata. -->

\`motionqc rules [id]\` prints the same. [How clips are judged](judging.md) explains the inferences that the rules rest on.

Each rule lists what it **reports** and what the default set, \`recommended\`, **blocks**; the rest of what it reports is a
warning. \`strict\` blocks everything that is reported. Lengths in options are metres for a 1.75 m character and scale with
its size; where an option takes "degrees or centimetres", it limits both turning and moving joints.
`;

function rulesPage(): string {
  const sections = BUILT_IN_RULES.map((rule) => {
    const shown = (value: unknown): string =>
      value === undefined ? '' : Array.isArray(value) ? value.map((item) => `\`${item}\``).join(', ') : `\`${value}\``;
    const rows = optionsOf(rule).map(
      ({ name, value, description }) => `| \`${name}\` | ${shown(value)} | ${description} |`,
    );
    const table = rows.length > 0 ? ['', '| Option | Default | Meaning |', '|---|---|---|', ...rows] : [];
    return [
      `## ${rule.id}`,
      '',
      rule.summary,
      '',
      `- **Reports:** ${rule.reports}`,
      `- **Blocks:** ${rule.blocks}`,
      ...(rule.repairs.length > 0 ? [`- **Repair:** ${shown(rule.repairs.map(({ name }) => name))}`] : []),
      ...table,
      '',
    ].join('\n');
  });
  return [RULES_INTRODUCTION, ...sections].join('\n');
}

const NAMES_INTRODUCTION = `# Clip names

<!-- Written by \`npm run generate\` from the gate's own vocabulary. -->

A name is split into words at separators, digits and changes of case, so \`Walk_Loop\`, \`walkLoop\` and \`walk-loop\` are
alike. A word also counts with -s, -ed or -ing. What an exporter adds, such as \`Armature|\`, is left out. Where a take has
a generic name, such as \`mixamo.com\` or \`Take 001\`, its file's name is read, after any \`@\`.

A name is [weighed with the motion](judging.md#the-profile), and a clip is judged without one too. A \`2\` between two states
is "to", and a word that ends in … stands for all that start so. To settle a case, [declare](configuration.md#keys) the clip's
\`activity\`, \`kind\`, \`support\` or \`cycle\`.
`;

function namesPage(): string {
  const rows = Object.values<{ means: string; english: string; other?: string }>(VOCABULARY).map(
    ({ means, english, other = '' }) =>
      `| ${means} | ${english.replaceAll(' ', ', ')} | ${other.replaceAll(' ', ', ').replaceAll('*', '…')} |`,
  );
  return [NAMES_INTRODUCTION, '| Meaning | English | Other languages |', '|---|---|---|', ...rows, ''].join('\n');
}

/** Files that are made from the source, by path. A test holds the committed ones to this. */
export function generatedFiles(): Record<string, string> {
  return {
    'reports/report.schema.json': jsonSchema(reportSchema),
    'rig-maps/rig-map.schema.json': jsonSchema(rigMapSchema),
    'schemas/config.schema.json': jsonSchema(editorSchema(BUILT_IN_RULES)),
    'schemas/baseline.schema.json': jsonSchema(baselineSchema),
    'schemas/manifest.schema.json': jsonSchema(manifestSchema),
    'schemas/receipt.schema.json': jsonSchema(receiptSchema),
    'schemas/recipe.schema.json': jsonSchema(recipeSchema),
    'schemas/build-receipt.schema.json': jsonSchema(buildReceiptSchema),
    'schemas/diff.schema.json': jsonSchema(diffSchema),
    'docs/rules.md': rulesPage(),
    'docs/clip-names.md': namesPage(),
  };
}
