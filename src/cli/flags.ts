import { Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import type { Flag, OptionTable } from '../core/base/options.js';

const kebabCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** A flag that stores its value under its option's name, which for `--loop` is `loops`. */
class NamedOption extends Option {
  readonly #key: string;

  constructor(key: string, usage: string, help: string) {
    super(usage, help);
    this.#key = key;
  }

  override attributeName(): string {
    return this.#key;
  }
}

function parserOf(schema: z.ZodType, { read }: Flag): (text: string, earlier: unknown) => unknown {
  return (text, earlier) => {
    const { data, error } = schema.safeParse(read ? read(text, earlier as unknown[] | undefined) : text, {
      jitless: true,
    });
    if (error) throw new InvalidArgumentError(`${error.issues[0].message.replace(/^it/, 'It')}.`);
    return data;
  };
}

/** Gives a command the flags of its options. */
export function withFlags(command: Command, table: OptionTable): Command {
  for (const [key, { schema, flag, required }] of Object.entries(table)) {
    if (!flag) continue;
    const { name = kebabCase(key), short, value, help, off, group = 'Options:' } = flag;
    if (help) {
      const usage = [short && `-${short},`, `--${name}`, value].filter(Boolean).join(' ');
      const option = new NamedOption(key, usage, help).helpGroup(group).makeOptionMandatory(required === true);
      if (schema instanceof z.ZodEnum) option.choices(schema.options.map(String));
      else if (value) option.argParser(parserOf(schema, flag));
      command.addOption(option);
    }
    if (off) command.addOption(new NamedOption(key, `--no-${name}`, off).helpGroup(group));
  }
  return command;
}

/**
 * Commander takes whatever follows a flag as its value, so `--loop $UNSET --dry-run` would write a file. This refuses a
 * value that reads as a flag, known or misspelt. Negative numbers, and `--loop=--odd`, pass.
 */
export class StrictCommand extends Command {
  override createCommand(name?: string): Command {
    return new StrictCommand(name);
  }

  override parseOptions(args: string[]): ReturnType<Command['parseOptions']> {
    const shorts = (own: readonly Option[]): string => own.map(({ short = '' }) => short.slice(1)).join('');
    const takers = this.options.filter(({ required }) => required);
    const switches = shorts(this.options.filter((option) => !takers.includes(option)));
    const readsAsFlag = new RegExp(`^-(-|[a-zA-Z]$|[h${shorts(this.options)}])`);
    for (const [at, arg] of args.entries()) {
      if (arg === '--') break;
      // The last of several short flags in one word, as in -qo, may take a value too.
      const word = arg.replace(new RegExp(`^-[${switches}]+`), '-');
      const taker = takers.find(({ long, short }) => word === long || word === short);
      const next = args[at + 1] ?? '';
      if (taker && readsAsFlag.test(next))
        this.error(
          `error: option '${taker.flags}' argument missing: '${next}' reads as a flag. If it is the value, write ${taker.long}=${next}`,
        );
    }
    return super.parseOptions(args);
  }
}
