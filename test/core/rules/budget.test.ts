import { it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { testRule } from '../../../src/testing.js';
import { acted } from '../../support/cases.js';

const triangles = createCharacter([])
  .getRoot()
  .listMeshes()[0]
  .listPrimitives()
  .reduce((sum, primitive) => sum + primitive.getIndices().getCount() / 3, 0);
const tier = (crowd) => ({ budgets: { crowd }, overrides: [{ files: 'model.*', budget: 'crowd' }] });

testRule(
  'budget',
  {
    valid: [
      {
        name: 'a character exactly at its budget',
        input: acted(),
        config: tier({ triangles, joints: 22, influences: 2 }),
      },
    ],
    invalid: [
      {
        name: 'a character over its tier’s budget, summed over parts',
        input: acted(),
        config: tier({ triangles: triangles - 1, joints: 22, influences: 1 }),
        findings: [
          { code: 'triangles', value: triangles, severity: 'error' },
          { code: 'influences', value: 2 },
        ],
      },
    ],
    skipped: [{ name: 'a file with no budget', input: acted(), reason: /budget/ }],
  },
  it,
);
