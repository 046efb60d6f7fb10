/** Values as text, for `+` and interpolation. What the culture or a `ToString` decides is asked of the program's code. */
import { needsCompiler } from '../../errors/expressions';
import { isInstanceOf } from '../../target/types/assignability';
import type { NamedType } from '../../target/types/type';
import { enumNames } from '../../values/display/scalar-text';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { isIntegerKind } from '../primitives/primitive';
import { declaredMethods } from './methods';
import { isString, isTrue, present, storedKind } from './simple-values';

export function textOf(scope: Scope, source: Value): string {
  const value = present(source)?.actual;
  if (!value) return '';
  return cultureFreeText(value) ?? askedText(scope, scope.target.types.primitive('object'), value, []);
}

/** What a hole of an interpolated string gives, before it is aligned. */
export function formattedText(scope: Scope, source: Value, format: string | undefined): string {
  const { overlay, target } = scope;
  const value = present(source)?.actual;
  const formattable = target.types.core('System.IFormattable');
  if (!value || !isInstanceOf(target.types, value.type, formattable)) return textOf(scope, source);
  const formatArgument = format === undefined ? overlay.null(target.types.primitive('string')) : overlay.string(format);
  const provider = overlay.null(target.types.core('System.IFormatProvider'));
  const plain = format === undefined ? cultureFreeText(value) : undefined;
  return plain ?? askedText(scope, formattable, value, [formatArgument, provider]);
}

/** Cultures differ in their minus sign, but all write whole numbers with the same digits. */
function cultureFreeText(value: Value): string | undefined {
  if (isString(value.type)) return value.text();
  const names = value.type.kind === 'named' && value.type.isEnum ? enumNames(value.type, value.bytes()) : [];
  if (names.length > 0) return names.join(', ');
  const kind = storedKind(value.type);
  if (kind === 'bool') return isTrue(value) ? 'True' : 'False';
  if (kind === 'char') return String.fromCharCode(value.number());
  return isIntegerKind(kind) && value.number() >= 0 ? String(value.scalar()) : undefined;
}

function askedText(scope: Scope, declarer: NamedType, value: Value, args: readonly Value[]): string {
  const [toString] = declaredMethods(declarer, 'ToString');
  if (!toString) throw needsCompiler('ToString in a trimmed program');
  const text = scope.invoker.invoke(toString, value, args);
  return !text || text.isNull ? '' : text.text();
}
