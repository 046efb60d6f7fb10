// Optimized code is shared among the instantiations over classes, and need not keep which of them a call is for.
import { attempt } from '../../../errors/failure';
import { unknownTypeArgument } from '../../../errors/roslyn';
import type { Compiled } from '../../../expressions/roslyn/compiler';
import { isComplete, namedPart, type Type } from '../../../target/types/type';
import type { Scope } from '../../../values/scope';

const partsOf = (type: Type): readonly Type[] =>
  type.kind === 'named'
    ? type.args
    : type.kind === 'opaque'
      ? []
      : [type.kind === 'array' ? type.element : type.target];

const isShared = (type: Type): boolean =>
  namedPart(type)?.fullName === 'System.__Canon' || partsOf(type).some(isShared);

const mentions = (type: Type, name: string): boolean =>
  type.kind === 'opaque' ? type.name === name : partsOf(type).some((part) => mentions(part, name));

/** What the parameter stands for in `actual`, which is an instance of `declared`. */
function matching(declared: Type, actual: Type | undefined, name: string): Type | undefined {
  if (declared.kind === 'opaque') return declared.name === name ? actual : undefined;
  const parts = actual ? partsOf(actual) : [];
  return partsOf(declared)
    .map((part, index) => matching(part, parts[index], name))
    .find(Boolean);
}

/** An object tells the arguments of its class exactly. It does not tell those of an array or an interface, which vary. */
function inferred(name: string, { declaredVariables }: Compiled): Type | undefined {
  for (const { type, value } of declaredVariables()) {
    if (type.kind !== 'named' || type.ancestor('System.Delegate')) continue;
    const lineage = attempt(() => (value.isNull ? undefined : namedPart(value.actual.type)?.lineage));
    const actual = lineage?.find(({ definition }) => definition === type.definition);
    const found = matching(type, actual, name);
    if (found && isComplete(found) && !isShared(found)) return found;
  }
  return undefined;
}

/** Those of the frame's type and then of its method. One that the expression has no use for may be any type. */
export function frameTypeArguments(compiled: Compiled, { position: { method }, target }: Scope): Type[] {
  const { definition, typeArgs, methodArgs } = method;
  const names = [...definition.owner.genericParameters, ...definition.genericParameters].map(({ name }) => name);
  return [...typeArgs, ...methodArgs].map((type, index) => {
    if (isComplete(type) && !isShared(type)) return type;
    const name = names[index] ?? '';
    const found = inferred(name, compiled);
    if (found) return found;
    // A static member of the frame's type is named without it.
    const isUsed =
      index < typeArgs.length ||
      compiled.words.has(name) ||
      compiled.declaredVariables().some((each) => compiled.variables.includes(each.value) && mentions(each.type, name));
    if (isUsed) throw unknownTypeArgument(name);
    return target.types.primitive('object');
  });
}
