import { graphOf, linksOf, nodesOf } from './links.js';
import { isDriven } from './players.js';
import { fieldsOf, isTrue, numberIn, type UnrealObject, unquote } from './text-export.js';

// A transition's rule, as far as it tells when the transition starts.

export interface Start {
  /** The share of its source before which it cannot start; 'end' where the source's length is not known. */
  at: number | 'end';
  /** Nothing else is waited for, so the source never gets further. */
  isSure: boolean;
}

/** The getters of a player's time, old and new: whether it is what remains, and whether it is a share. */
const TIME =
  /^(?:AnimationAsset_Get(?:Current)?|GetInstanceAssetPlayer|GetRelevantAnim)Time(FromEnd|Remaining)?(Fraction)?$/;

const functionOf = ({ type, properties }: UnrealObject): string =>
  type === 'K2Node_TransitionRuleGetter'
    ? (properties.get('GetterType') ?? 'AnimationAsset_GetCurrentTime')
    : unquote(fieldsOf(properties.get('FunctionReference')).get('MemberName'));

const defaultOf = (node: UnrealObject, pin: string): string | undefined =>
  node.pins.find(({ name, isOutput }) => name === pin && !isOutput)?.fields.get('DefaultValue');

function resultOf(transition: UnrealObject): UnrealObject | undefined {
  const graph = graphOf(transition, 'BoundGraph');
  return graph && nodesOf(graph).find(({ type }) => type === 'AnimGraphNode_TransitionResult');
}

const isAutomatic = ({ properties }: UnrealObject): boolean =>
  isTrue(properties.get('bAutomaticRuleBasedOnSequencePlayerInState'));

/** Whether its rule is left at false. */
export function isNeverTaken(transition: UnrealObject): boolean {
  const result = resultOf(transition);
  const stated =
    result && !isDriven(result, 'bCanEnterTransition') ? defaultOf(result, 'bCanEnterTransition') : undefined;
  return stated !== undefined && !isTrue(stated) && !isAutomatic(transition);
}

/** Undefined if it may start at any moment. `seconds` is the length of the source's sequence. */
export function startOf(transition: UnrealObject, seconds?: number): Start | undefined {
  if (isAutomatic(transition)) return { at: 'end', isSure: true };
  const result = resultOf(transition);
  if (!result) return undefined;
  const links = linksOf(result.parent as UnrealObject);
  const inputsOf = (node: UnrealObject) => links.filter(({ to }) => to === node);
  // What must all hold: the result's input, and the inputs of each AND among those. A set grows while it is walked.
  const conditions = new Set(inputsOf(result).map(({ from }) => from));
  for (const node of conditions)
    if (functionOf(node) === 'BooleanAND') for (const { from } of inputsOf(node)) conditions.add(from);

  for (const node of conditions) {
    const comparison = /^(Less|Greater)(Equal)?_/.exec(functionOf(node))?.[1];
    const [input, ...others] = inputsOf(node);
    const time = input ? TIME.exec(functionOf(input.from)) : null;
    if (!comparison || !time || others.length > 0) continue;
    const [, remains, isShare] = time;
    const isFirst = input.into?.name !== 'B';
    // It waits if what remains must be less, or what has passed must be more.
    if (((comparison === 'Less') === isFirst) !== Boolean(remains)) continue;
    const isSure = conditions.size === 1;
    if (!isShare && !seconds) return { at: 'end', isSure };
    const share = numberIn(defaultOf(node, isFirst ? 'B' : 'A'), 0) / (isShare ? 1 : (seconds as number));
    return { at: Math.min(Math.max(remains ? 1 - share : share, 0), 1), isSure };
  }
  return undefined;
}
