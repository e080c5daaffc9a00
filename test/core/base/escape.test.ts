import { expect, it } from 'vitest';
import { fileName, truncated } from '../../../src/core/base/escape.js';

it.each([
  ['abcd', 'abcd'],
  ['abcde', 'abc…'],
  ['😀😀😀', '😀…'],
  ['a😀😀', 'a😀…'],
])('%s is cut to four units between letters', (text, cut) => expect(truncated(text, 4)).toBe(cut));

it.each([
  ['เดิน', 'เดิน'],
  ['दौड़ना 2', 'दौड़ना_2'],
  ['a ❤️ b', 'a_b'],
])('a file name keeps the marks on the letters of %s', (name, safe) => expect(fileName(name)).toBe(safe.normalize()));
