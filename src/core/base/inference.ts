/** Something worked out about a clip or character, and why. */
export interface Inference<Value> {
  value: Value;
  evidence: string;
  /** False where the evidence is weak or conflicts. Nothing is left unjudged on the strength of such an inference. */
  sure?: boolean;
}

export const declared = <Value>(value: Value): Inference<Value> => ({ value, evidence: 'declared' });
