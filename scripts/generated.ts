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

Each rule lists what it **reports** and what the default set, \`recommended\`, **blocks** when its [facts are sure](judging.md);
the rest is a warning. \`strict\` blocks everything that is reported.

**\`motionqc rules ID\` explains each option**, as does an editor that reads the config's schema. Angles are degrees, and lengths
are metres for a 1.75 m character, which scale with its size.
`;

function rulesPage(): string {
  const sections = BUILT_IN_RULES.map((rule) => {
    const code = (value: unknown): string => `\`${value}\``;
    // A list's default is too long for the page.
    const options = optionsOf(rule).map(({ name, value }) =>
      code(value === undefined || Array.isArray(value) ? name : `${name}=${value}`),
    );
    return [
      `## ${rule.id}`,
      '',
      rule.summary,
      '',
      `- **Reports:** ${rule.reports}`,
      `- **Blocks:** ${rule.blocks}`,
      ...(rule.repairs.length > 0 ? [`- **Repair:** ${rule.repairs.map(({ name }) => code(name)).join(', ')}`] : []),
      ...(options.length > 0 ? [`- **Options:** ${options.join(', ')}`] : []),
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
is "to". The common words of the main European and Asian languages are read too, such as \`caminar\`, \`бег\` and \`待機\`;
a report's evidence names the word that was read. To settle a case, [declare](configuration.md#keys) the clip's \`activity\`,
\`kind\`, \`support\` or \`cycle\`.
`;

function namesPage(): string {
  const rows = Object.values(VOCABULARY).map(({ means, english }) => `| ${means} | ${english.replaceAll(' ', ', ')} |`);
  return [NAMES_INTRODUCTION, '| Meaning | Words |', '|---|---|', ...rows, ''].join('\n');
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
