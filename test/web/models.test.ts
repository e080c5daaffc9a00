import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { Models } from '../../src/web/report/models.js';
import { hero } from '../support/helpers.js';

it('asks again for a model that an export had displaced, and then keeps it', async () => {
  const replies = [new Response(null, { status: 204 }), new Response(gzipSync(await hero('Walk')))];
  const blocks = { has: () => true, addressOf: String, omitted: [], fetch: async () => replies.shift() };
  const models = new Models();
  expect(await models.load(blocks, 'model-1')).toBeUndefined();
  const posed = await models.load(blocks, 'model-1');
  expect(posed.hasMesh).toBe(true);
  expect(await models.load(blocks, 'model-1')).toBe(posed);
});
