import { attempt } from '../../errors/failure';
import { isGeneratedType } from '../../target/generated-names';
import { methodName, parametersOf, writtenMethod } from '../../target/method-names';
import type { Method, Type } from '../../target/types/type';
import type { Types } from '../../target/types/types';
import { valueText } from '../../values/display/text';
import type { Scope } from '../../values/scope';
import { viewOf } from '../variables/view';

/** What a frame's name has beside the method's. */
export interface NameFormat {
  /** Nothing for no list at all. */
  parameters?: { types: boolean; names: boolean; values: boolean };
  namespaces?: boolean;
  /** They are there unless this is `false`, and there are no namespaces either. */
  typeArguments?: boolean;
  module?: boolean;
  line?: boolean;
  hex?: boolean;
}

const longestValue = 60;

const isGenerated = (type: Type): boolean => type.kind === 'named' && isGeneratedType(type.definition);

/** The framework's async plumbing is generic over state machines, whose names say nothing to the user. */
function shownMethod(types: Types, compiled: Method): Method {
  const method = writtenMethod(types, compiled);
  return [...method.typeArgs, ...method.methodArgs].some(isGenerated)
    ? types.method(method.module, method.definition)
    : method;
}

function argumentText(scope: Scope, name: string | undefined, hex: boolean | undefined): string {
  const text = attempt(() => {
    const value = name === undefined ? undefined : scope.variable(name)?.value;
    return value && valueText(value, viewOf(scope, { hex }));
  });
  return text === undefined ? '?' : text.length > longestValue ? `${text.slice(0, longestValue)}…` : text;
}

/** `scope` is asked for only if values are. */
export function frameName(
  types: Types,
  at: { method: Method; line: number | undefined; scope: () => Scope },
  { parameters, namespaces, typeArguments, module, line, hex }: NameFormat,
): string {
  const method = shownMethod(types, at.method);
  const spelling = namespaces ? 'full' : 'short';
  const list =
    parameters &&
    parametersOf(method, spelling).map(({ name, type }) => {
      const declaration = [parameters.types && type, parameters.names && name].filter(Boolean).join(' ');
      return [declaration, parameters.values && argumentText(at.scope(), name, hex)].filter(Boolean).join(' = ');
    });
  return [
    module ? `${method.module.name}!` : '',
    methodName(method, typeArguments === false && !namespaces ? 'bare' : spelling),
    list ? `(${list.filter(Boolean).join(', ')})` : '',
    line && at.line !== undefined ? ` Line ${at.line}` : '',
  ].join('');
}
