import type { FormatSpecifier } from '../../expressions/evaluator';
import { valueText } from '../../values/display/text';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { formatOf, viewOf } from './view';

/** A value as part of a message: a string or a character comes bare, and so does the result of a `ToString`. */
export const textOf = (value: Value, scope: Scope, specifiers: readonly FormatSpecifier[] = []): string =>
  valueText(value, viewOf(scope, { unquoted: true, ...formatOf(specifiers) }));
