import fc from 'fast-check';

export interface Mutant {
  source: string;
  /** Such as `Cart.Add`. */
  method: string;
  change: string;
}

const swaps: Record<string, string> = {
  ...{ '>=': '>', '>': '>=', '<': '<=', '==': '!=', '!=': '==', '&&': '||', '||': '&&' },
  ...{ '+': '-', '-': '+', '*': '+', '/': '*', '+=': '-=', '-=': '+=' },
};

const lastMatch = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].at(-1)?.[1];

/** Each has one operator changed. They come in an order that the seed decides. */
export function mutantsOf(source: string, seed: number): Mutant[] {
  const all = [...source.matchAll(/(?<= )[-+*/<>=!&|]{1,2}(?= )/g)].flatMap(({ 0: operator, index }): Mutant[] => {
    const before = source.slice(0, index);
    if (!(operator in swaps)) return [];
    return [
      {
        source: before + swaps[operator] + source.slice(index + operator.length),
        method: `${lastMatch(before, /class (\w+)/g)}.${lastMatch(before, /^ +public [^(\n]* (\w+)\(/gm)}`,
        change: `${operator} to ${swaps[operator]} in line ${before.split('\n').length}`,
      },
    ];
  });
  return fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed, numRuns: 1 })[0];
}
