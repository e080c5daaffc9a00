import { type Place, PROJECT_LIMITS, type ProjectFiles } from './project-files.js';

/** Guards a walk through a graph against cycles, and against shared parts that multiply. */
export class GraphWalk {
  readonly #files: ProjectFiles;
  readonly #open = new Set<object>();
  #visits = 0;

  constructor(files: ProjectFiles) {
    this.#files = files;
  }

  into<Result>(node: Place, visit: () => Result): Result {
    if (this.#open.has(node)) throw this.#files.invalid(node, 'this node is its own input', 'Break the cycle.');
    // One level of nesting passes through several nodes.
    if (this.#open.size >= 4 * PROJECT_LIMITS.nesting) throw this.#files.pastLimit(node, 'nesting', 'nested graphs');
    if (++this.#visits > PROJECT_LIMITS.nodes) throw this.#files.pastLimit(node, 'nodes', 'nodes in one graph');
    this.#open.add(node);
    const result = visit();
    this.#open.delete(node);
    return result;
  }
}
