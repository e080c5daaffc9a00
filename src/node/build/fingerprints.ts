import { resolve } from 'pathe';
import { sha256 } from '../../core/base/hash.js';
import { VERSION } from '../../core/base/version.generated.js';
import type { BuildReceipt } from '../../core/build/results.js';
import type { Input } from '../../core/commands/build/assemble.js';
import type { Config } from '../../core/config/config.js';
import { declaredSets } from '../../core/gate/set-files.js';
import { resourcesUnchanged } from '../cache.js';
import { DependencyList } from '../dependencies.js';
import { nodePlatform } from '../platform.js';
import type { Output } from './outputs.js';
import type { Plan } from './plan.js';
import { readBuildReceipt } from './receipts.js';

export const hashOf = (...values: unknown[]): string => sha256(JSON.stringify(values));

/** Hashes of all that decides each stage of a build. They are the same on any machine. */
export class Fingerprints {
  readonly files: DependencyList;
  readonly #plan: Plan;
  readonly #config: Config;
  readonly #inputs = new Map<string, Promise<string>>();

  constructor(plan: Plan, config: Config) {
    this.#plan = plan;
    this.#config = config;
    this.files = new DependencyList(config);
  }

  /** Its content, the files that it names, and the config's settings for it. Its name counts, since clips take it. */
  ofInput({ path, shown, morphList }: Input): Promise<string> {
    const compute = async (): Promise<string> =>
      hashOf(shown, await this.files.fingerprint(path), morphList && (await this.files.hash(morphList)));
    const known = this.#inputs.get(path) ?? compute();
    this.#inputs.set(path, known);
    return known;
  }

  async settingsOf({ name, tier, isTier }: Output): Promise<BuildReceipt['settings']> {
    const { $schema: _, tiers: __, ...shared } = this.#plan.recipe;
    const values = isTier ? { ...shared, tiers: { [name]: tier } } : shared;
    const inputs = await Promise.all(this.#plan.inputs.map((input) => this.ofInput(input)));
    return { sha256: hashOf(values, inputs), values };
  }

  /** An output's receipt, if the output is what building it again would write. */
  async currentReceipt(output: Output): Promise<BuildReceipt | undefined> {
    const receipt = readBuildReceipt(output.path);
    const isCurrent =
      receipt?.tool.version === VERSION &&
      receipt.settings.sha256 === (await this.settingsOf(output)).sha256 &&
      receipt.output.sha256 === (await this.files.hash(output.path)) &&
      this.#plan.inputs.every(({ path }, at) =>
        resourcesUnchanged(path, this.#config.root, receipt.sources[at]?.resources ?? []),
      );
    return isCurrent ? receipt : undefined;
  }

  /** All that the gate's verdict rests on, with the outputs as they now are on disk. `options` are the run's own. */
  async ofGate(options: unknown, baseline?: string): Promise<string> {
    const files = new DependencyList(this.#config);
    const outputs = this.#plan.outputs.map(({ path }) => resolve(path));
    const sets = declaredSets(nodePlatform, this.#config, outputs).filter((set) =>
      set.files.some((path) => outputs.includes(path)),
    );
    const judged = [...new Set([...outputs, ...sets.flatMap((set) => set.files)])];
    const fingerprints = await Promise.all(judged.map((path) => files.fingerprint(path)));
    const settings = await Promise.all(this.#plan.outputs.map((output) => this.settingsOf(output)));
    return hashOf(
      VERSION,
      options,
      outputs,
      settings,
      sets,
      fingerprints,
      baseline && (await this.files.hash(baseline)),
    );
  }
}
