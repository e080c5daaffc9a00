import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

/**
 * The validator is compiled Dart, and spends most of its time handing an accessor's numbers one by one through generators
 * and dynamic calls. These plain loops hand the same numbers to the same checks. The short names are those of the pinned
 * version, and test/scripts/validator-plugin.test.ts holds the result to the package's own.
 */
const PLAIN_LOOPS = `
/*! Changed for motionqc: accessors are iterated by plain loops. */
// A Dart iterable (gH), and its own iterator: q moves on, and gt gives the current number.
class Numbers extends A.c {
  constructor(values, length, size, gap) {
    super();
    this.values = values; this.end = length; this.size = size; this.gap = gap;
    this.at = -1; this.next = 0; this.component = 0;
  }
  gH() { return new Numbers(this.values, this.end, this.size, this.gap); }
  gt() { return this.values[this.at]; }
  q() {
    if (this.next >= this.end) return false;
    this.at = this.next++;
    if (++this.component === this.size) { this.next += this.gap; this.component = 0; }
    return true;
  }
}
A.lS.prototype.d4 = A.lM.prototype.d3 = function (length, size, gap) { return new Numbers(this.a, length, size, gap); };
// Moves the iterators of joints and weights on, and drops those that have ended.
A.wD = (iterators) => {
  let kept = 0;
  for (const iterator of iterators) if (iterator.q()) iterators[kept++] = iterator;
  if (kept < iterators.length) iterators.length = kept;
  return kept > 0;
};
// The set of one vertex's joints: C adds one if it is new, and P clears them.
class Joints {
  constructor() { this.joints = []; this.count = 0; }
  C(_, joint) {
    for (let at = 0; at < this.count; at++) if (this.joints[at] === joint) return false;
    this.joints[this.count++] = joint;
    return true;
  }
  P() { this.count = 0; }
}
`;

const CHANGES = [
  ['convertAllToFastObject(w)\n', `${PLAIN_LOOPS}convertAllToFastObject(w)\n`],
  ['h.a,l,A.aD(t.e)))', 'h.a,l,new Joints()))'],
  ['for(h=0;h<m.gj(n);++h)m.i(n,h).a0(a,l,k,i)', 'for(h=0;h<n.length;++h)n[h].a0(a,l,k,i)'],
];

/** Bundles the Khronos validator with those loops. */
export const validatorPlugin: Plugin = {
  name: 'validator',
  setup: (bundler) =>
    bundler.onLoad({ filter: /gltf_validator\.dart\.js$/ }, async ({ path }) => {
      let contents = await readFile(path, 'utf8');
      for (const [old, changed] of CHANGES) {
        if (contents.split(old).length !== 2) throw new Error(`This version of the validator has no single "${old}".`);
        contents = contents.replace(old, () => changed);
      }
      // Dart knows its types by their constructors' names, which bundlers change. One with no name takes its property's.
      return { contents: contents.replace(/([\w$]+):function \1\(/g, '$1:function(') };
    }),
};
