import { badHitCount } from '../../errors/breakpoints';

const waits: Record<string, (hits: number, count: number) => number> = {
  '==': (hits, count) => (hits < count ? count - hits - 1 : Infinity),
  '>': (hits, count) => Math.max(0, count - hits),
  '>=': (hits, count) => Math.max(0, count - hits - 1),
  '<': (hits, count) => (hits + 1 < count ? 0 : Infinity),
  '<=': (hits, count) => (hits < count ? 0 : Infinity),
  '%': (hits, count) => count - (hits % count) - 1,
};

/** Tells from the number of hits so far how many more pass before one meets the hit count. */
export function parseHitCount(text: string): (hits: number) => number {
  const [, operator = '', digits] = /^(==?|[<>]=?|%|)\s*(\d+)$/.exec(text.trim()) ?? [];
  const wait = waits[operator === '' || operator === '=' ? '==' : operator];
  const count = Number(digits);
  if (!wait || digits === undefined || (operator === '%' && count === 0)) throw badHitCount(text);
  return (hits) => wait(hits, count);
}
