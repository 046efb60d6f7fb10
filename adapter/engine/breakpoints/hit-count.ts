import { badHitCount } from '../../errors/breakpoints';

const tests: Record<string, (hits: number, count: number) => boolean> = {
  '==': (hits, count) => hits === count,
  '>': (hits, count) => hits > count,
  '>=': (hits, count) => hits >= count,
  '<': (hits, count) => hits < count,
  '<=': (hits, count) => hits <= count,
  '%': (hits, count) => hits % count === 0,
};

/** Tells from the number of hits so far, this one included, whether this one counts. */
export function parseHitCount(text: string): (hits: number) => boolean {
  const [, operator = '', digits] = /^(==?|[<>]=?|%|)\s*(\d+)$/.exec(text.trim()) ?? [];
  const test = tests[operator === '' || operator === '=' ? '==' : operator];
  const count = Number(digits);
  if (!test || digits === undefined || (operator === '%' && count === 0)) throw badHitCount(text);
  return (hits) => test(hits, count);
}
