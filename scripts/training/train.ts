import { percent } from '../../bench/corpus.js';
import type { Choice } from '../../src/core/base/inference.js';
import { choose, SURE } from '../../src/core/base/inference.js';
import type { Classifier } from '../../src/core/profile/classifier.js';
import { classify } from '../../src/core/profile/classifier.js';
import type { Example } from './examples.js';
import { fit, type Sample } from './fit.js';

type Head = keyof Example['labels'];

/** A broken copy counts for this share of a sound clip. */
const COPY_WEIGHT = 0.3;
const FOLDS = 5;

const inputOf = ({ movement, posture }: Example, head: Head): number[] =>
  head === 'movement' ? movement : [...movement, ...posture];

/** A source counts by the root of its number of clips, so that no large pack sets the model. */
export function train(examples: Example[], head: Head): Classifier<string> {
  const sizes = new Map<string, number>();
  for (const { source, defect } of examples) if (!defect) sizes.set(source, (sizes.get(source) ?? 0) + 1);
  const samples = examples.flatMap((example): Sample<string> | [] => {
    const label = example.labels[head];
    const weight = (example.defect ? COPY_WEIGHT : 1) / Math.sqrt(sizes.get(example.source) ?? 1);
    return label ? { features: inputOf(example, head), label, weight } : [];
  });
  return fit(samples);
}

export interface Prediction {
  example: Example;
  label: string;
  choice: Choice<string>;
}

/** Each clip as a model predicts it that was trained without its source. */
export function crossValidate(examples: Example[], head: Head): Prediction[] {
  const sources = [...new Set(examples.map(({ source }) => source))];
  const foldOf = ({ source }: Example): number => sources.indexOf(source) % FOLDS;
  return Array.from({ length: FOLDS }, (_, fold) => {
    const model = train(
      examples.filter((example) => foldOf(example) !== fold),
      head,
    );
    return examples.flatMap((example) => {
      const label = example.labels[head];
      return label && foldOf(example) === fold
        ? { example, label, choice: choose(classify(model, inputOf(example, head)), '', 'motion') }
        : [];
    });
  }).flat();
}

/** For the sound clips: how many there are, how many are right, how many are sure, and how many of those are right. */
export function scoreRow(title: string, predictions: Prediction[]): (string | number)[] {
  const sound = predictions.filter(({ example }) => !example.defect);
  const sure = sound.filter(({ choice }) => choice.confidence >= SURE);
  const right = (some: Prediction[]): string =>
    percent(some.filter(({ label, choice }) => label === choice.value).length, some.length);
  return [title, sound.length, right(sound), percent(sure.length, sound.length), right(sure)];
}
