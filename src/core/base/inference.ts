/** Something worked out about a clip or character, and why. */
export interface Inference<Value> {
  value: Value;
  evidence: string;
}

export const declared = <Value>(value: Value): Inference<Value> => ({ value, evidence: 'declared' });
