/**
 * The subjects that are right for each label of a body. A reading is right if it gives the body the checks that it
 * should have, so a biped or a quadruped that is read as a mere "creature" is misread.
 */
const RIGHT_SUBJECTS: Record<string, string[]> = {
  humanoid: ['humanoid'],
  biped: ['biped', 'humanoid'],
  quadruped: ['quadruped'],
  creature: ['creature'],
  flyer: ['flyer'],
  arms: ['arms'],
  head: ['head'],
  prop: ['prop'],
  'a boy in bed': ['biped', 'humanoid'],
  'two-legged bird': ['biped', 'creature'],
  frog: ['quadruped', 'creature'],
  'crawling creature': ['quadruped', 'creature'],
  'slime creature': ['creature'],
  'tentacled creature': ['creature'],
};

/** A remark in brackets after the label is ignored. */
export function rightSubjects(body: string): string[] {
  const subjects = RIGHT_SUBJECTS[body.replace(/ \(.*/, '')];
  if (!subjects) throw new Error(`"${body}" is not a body. Use one of: ${Object.keys(RIGHT_SUBJECTS).join(', ')}.`);
  return subjects;
}
