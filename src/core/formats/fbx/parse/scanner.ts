import { stringReader } from './values.js';

const code = (letter: string): number => letter.charCodeAt(0);
export const [QUOTE, COLON, STAR, OPEN, CLOSE] = [...'":*{}'].map(code);
const [SPACE, COMMA, SEMICOLON, NEWLINE, MINUS, POINT, ZERO] = [...' ,;\n-.0'].map(code);

/** 1 for each byte that ends a word. */
const ENDS_WORD = new Uint8Array(256).fill(1, 0, SPACE + 1);
for (const byte of [QUOTE, COLON, STAR, OPEN, CLOSE, COMMA, SEMICOLON]) ENDS_WORD[byte] = 1;

/** Those that a double holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Any spelling of a number, with those that C runtimes give for infinity, such as `-1.#INF`. All else is NaN. */
function numberIn(word: string): number {
  return /^[+-]?(inf|[\d.]*#inf)/i.test(word) ? (word.startsWith('-') ? -Infinity : Infinity) : Number(word);
}

/** Walks the bytes of an ASCII FBX. They are never decoded whole: the text of a large file would be too long for a string. */
export class Scanner {
  readonly bytes: Uint8Array;
  readonly text: (from: number, to: number) => string;
  at = 0;

  constructor(bytes: Uint8Array, encoding?: string) {
    this.bytes = bytes;
    this.text = stringReader(bytes, encoding);
  }

  /** Passes over spaces, commas and comments, and gives the next byte; -1 at the end. */
  peek(): number {
    const { bytes } = this;
    for (let at = this.at; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === SEMICOLON) while (at < bytes.length && bytes[at] !== NEWLINE) at++;
      else if (byte > SPACE && byte !== COMMA) {
        this.at = at;
        return byte;
      }
    }
    this.at = bytes.length;
    return -1;
  }

  /** Whether the next byte is this one. If so, it is passed. */
  accept(byte: number): boolean {
    const isNext = this.peek() === byte;
    if (isNext) this.at++;
    return isNext;
  }

  /** Where the word at the cursor ends. */
  wordEnd(): number {
    let end = this.at;
    while (end < this.bytes.length && !ENDS_WORD[this.bytes[end]]) end++;
    return end;
  }

  word(): string {
    const from = this.at;
    this.at = this.wordEnd();
    if (this.at === from) throw new Error(`byte ${from} is out of place`);
    return this.text(from, this.at);
  }

  /** Plain decimals, which are nearly all, are read without a string. Past 15 digits the last bit may be off. */
  number(): number {
    const { bytes } = this;
    const isNegative = bytes[this.at] === MINUS;
    const first = isNegative ? this.at + 1 : this.at;
    let digits = 0;
    let point = -1;
    let at = first;
    for (; at < bytes.length; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
      else if (bytes[at] === POINT && point < 0) point = at;
      else break;
    }
    const length = at - first;
    const isPlain = length > (point < 0 ? 0 : 1) && length < POWERS_OF_TEN.length && ENDS_WORD[bytes[at]] === 1;
    if (!isPlain) {
      const word = String.fromCharCode(...bytes.subarray(this.at, Math.min(this.wordEnd(), this.at + 400)));
      if (word === '') throw new Error(`byte ${this.at} is out of place`);
      this.at = this.wordEnd();
      return numberIn(word);
    }
    this.at = at;
    const size = point < 0 ? digits : digits / POWERS_OF_TEN[at - point - 1];
    return isNegative ? -size : size;
  }
}
