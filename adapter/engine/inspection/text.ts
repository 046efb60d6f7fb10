import { needsCode } from '../../errors/values';
import type { FormatSpecifier } from '../../expressions/syntax/expression';
import { valueText } from '../../values/display/text';
import type { Format, View } from '../../values/display/view';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';

/** How long one request may interpret getters and displays, in milliseconds. */
const interpretingTime = 3000;

const formats: Record<FormatSpecifier, Format> = {
  d: { hex: false },
  h: { hex: true },
  nq: { unquoted: true },
  raw: { raw: true },
  hidden: { hidden: true },
  results: {},
  ac: {},
};

export const formatOf = (specifiers: readonly FormatSpecifier[]): Format =>
  specifiers.reduce<Format>((format, specifier) => ({ ...format, ...formats[specifier] }), {});

export function viewOf(scope: Scope, format: Format): View {
  const deadline = performance.now() + interpretingTime;
  return {
    scope,
    format,
    isSpent: () => performance.now() > deadline,
    readDisplay: (expression) => {
      throw needsCode(expression);
    },
  };
}

/** A value as part of a message: a string comes without its quotes. */
export function textOf(value: Value, scope: Scope, specifiers: readonly FormatSpecifier[] = []): string {
  const { type } = value.actual;
  const unquoted = type.kind === 'named' && type.primitive === 'string';
  return valueText(value, viewOf(scope, { unquoted, ...formatOf(specifiers) }));
}
