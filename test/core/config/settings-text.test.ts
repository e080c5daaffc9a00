import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { memoryPlatform } from '../../../src/core/base/memory-platform.js';
import { SettingsText } from '../../../src/core/config/settings-text.js';
import { SEEDED } from '../../support/helpers.js';

function edited(before: string | undefined, change: (text: SettingsText) => void) {
  const files = before === undefined ? [] : [{ name: '/c.json', bytes: Buffer.from(before) }];
  const text = new SettingsText(memoryPlatform(files), '/c.json');
  change(text);
  const { after, diff } = text.edit;
  return { after: Buffer.from(after).toString(), diff: diff.map((line) => line.mark + line.text) };
}

const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' // a, b ] }\n', '/* , "c": [ */', '\n  /* d\n */ ');

/** JSON with comments, blank space and trailing commas wherever they are allowed. */
const around = (open: string, members: string[], close: string) =>
  fc.tuple(fc.infiniteStream(gap), fc.boolean()).map(([gaps, trails]) => {
    const next = () => gaps.next().value;
    const inner = members.map((member) => next() + member + next()).join(',');
    return `${open}${inner}${trails && members.length > 0 ? ',' : ''}${next()}${close}`;
  });

const configs = fc
  .option(fc.array(around('{', ['"clips": "a]"'], '}'), { maxLength: 3 }).chain((items) => around('[', items, ']')))
  .chain((list) => around('{', list === null ? [] : ['"floor": 1', `"overrides": ${list}`], '}'));

describe('SettingsText', () => {
  it('adds just what it is given to any layout, and removes no character', () => {
    fc.assert(
      fc.property(configs, fc.string({ unit: 'binary' }), (before, name) => {
        const item = { files: [name, '[\n]'], rules: { jitter: 'info' } };
        const { after } = edited(before, (text) => {
          text.append(['overrides'], item);
          text.set(['overrides', 0, 'rules', 'floating'], 'off');
        });
        const errors = [];
        const old = parse(before);
        const [first, ...rest] = [...(old.overrides ?? []), item];
        const overrides = [{ ...first, rules: { ...first.rules, floating: 'off' } }, ...rest];
        expect([parse(after, errors, { allowTrailingComma: true }), errors]).toEqual([{ ...old, overrides }, []]);
        let at = 0;
        for (const character of after) if (character === before[at]) at++;
        expect(at).toBe(before.length);
      }),
      { ...SEEDED, numRuns: 300 },
    );
  });

  it('keeps a comment on its line, and the file’s mark, line ends and indentation', () => {
    const lines = [
      '\ufeff{',
      '\t"floor": 0,',
      '\t"size": 2,',
      '\t"overrides": [',
      '\t\t{"clips":"A"} // why',
      '\t]',
      '}',
    ];
    const { after, diff } = edited(lines.join('\r\n'), (text) => text.append(['overrides'], { clips: 'B' }));
    expect(after).toBe(lines.toSpliced(4, 1, '\t\t{"clips":"A"}, // why', '\t\t{ "clips": "B" }').join('\r\n'));
    expect(diff).toEqual([' \t"overrides": [', ' \t\t{"clips":"A"}, // why', '+\t\t{ "clips": "B" }', ' \t]', ' }']);
  });

  it('shows a new file whole, and of an old one the lines round each change', () => {
    expect(edited(undefined, (text) => text.append(['accepted'], 'a')).diff).toEqual([
      '+{',
      '+  "accepted": [',
      '+    "a"',
      '+  ]',
      '+}',
    ]);
    const { diff } = edited(JSON.stringify({ version: 1, list: [1, 2, 3, 4, 5] }, null, 1), (text) => {
      text.set(['version'], 2);
      text.append(['list'], 6);
    });
    expect(diff.join('|')).toBe(' {|- "version": 1,|+ "version": 2,|  "list": [|   1,|…|   4,|   5,|+  6|  ]| }');
  });

  it('refuses a file that is not JSON', () => {
    expect(() => edited('{ broken', () => {})).toThrow(/not valid JSON/);
  });
});
