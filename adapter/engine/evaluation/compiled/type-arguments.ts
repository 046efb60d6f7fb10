// Optimized code is shared among the instantiations over classes, and need not keep which of them a call is for.
import { attempt } from '../../../errors/failure';
import { unknownTypeArgument } from '../../../errors/roslyn';
import type { Compiled } from '../../../expressions/roslyn/compiler';
import { argumentFor, isShared, partsOf } from '../../../target/types/inference';
import { isComplete, namedPart, type Type } from '../../../target/types/type';
import type { Scope } from '../../../values/scope';

const mentions = (type: Type, name: string): boolean =>
  type.kind === 'opaque' ? type.name === name : partsOf(type).some((part) => mentions(part, name));

/** An object tells the arguments of its class exactly. It does not tell those of an array or an interface, which vary. */
function inferred(name: string, { declaredVariables }: Compiled): Type | undefined {
  for (const { type, value } of declaredVariables()) {
    if (type.kind !== 'named' || type.ancestor('System.Delegate')) continue;
    const lineage = attempt(() => (value.isNull ? undefined : namedPart(value.actual.type)?.lineage));
    const actual = lineage?.find(({ definition }) => definition === type.definition);
    const found = argumentFor(name, type, actual);
    if (found && isComplete(found) && !isShared(found)) return found;
  }
  return undefined;
}

/** A member of the frame's type, or of one around it, is named without that type. */
function namesMember({ words }: Compiled, { containingType, target }: Scope): boolean {
  const types = [containingType];
  for (let outer = containingType.definition.enclosing; outer; outer = outer.enclosing)
    types.push(target.types.named(containingType.module, outer));
  const members = types
    .flatMap(({ lineage }) => lineage.filter(({ args }) => args.length > 0))
    .flatMap(({ definition: { fields, properties, methods, nested } }) => [
      ...fields,
      ...properties,
      ...methods,
      ...nested,
    ]);
  return members.some(({ name }) => words.has(name.replace(/`\d+$/, '')));
}

/** Those of the frame's type and then of its method. One that the expression has no use for may be any type. */
export function frameTypeArguments(compiled: Compiled, scope: Scope): Type[] {
  const { definition, typeArgs, methodArgs } = scope.position.method;
  const names = [...definition.owner.genericParameters, ...definition.genericParameters].map(({ name }) => name);
  return [...typeArgs, ...methodArgs].map((type, index) => {
    if (isComplete(type) && !isShared(type)) return type;
    const name = names[index] ?? '';
    const found = inferred(name, compiled);
    if (found) return found;
    const isUsed =
      (index < typeArgs.length && namesMember(compiled, scope)) ||
      compiled.words.has(name) ||
      compiled.declaredVariables().some((each) => compiled.variables.includes(each.value) && mentions(each.type, name));
    if (isUsed) throw unknownTypeArgument(name);
    return scope.target.types.primitive('object');
  });
}
