import type { DecompiledMethod } from '../../../expressions/roslyn/protocol';
import type { Instruction } from '../../../metadata/instructions';
import type { Document, IlRange, Import, LocalScope, LocalVariable } from '../../../metadata/portable-pdb';
import { type IlOffset, Table, tableOf, type Token } from '../../../metadata/tokens';
import type { MethodSymbols } from '../../../symbols/decompiled-symbols';
import { isClosureType } from '../../../target/generated-names';
import { instructionsOf } from '../../../target/instructions';
import type { Module } from '../../../target/module';

type Variables = Omit<LocalScope, 'constants' | 'imports'>;

const wholeMethod: IlRange = { start: 0 as IlOffset, end: Infinity as IlOffset };

const local = (name: string, slot: number): LocalVariable => ({ name, slot, hidden: false, tupleNames: undefined });

function slotOf({ name, operand }: Instruction): number | undefined {
  const [access, slot = operand] = /^(?:stloc|ldloca?)(?:\.(\d))?/.exec(name) ?? [];
  return access === undefined ? undefined : Number(slot);
}

/**
 * The text shows captured variables as plain ones. Under the compiler's name, their closure is opened as any other. It
 * counts from where it is made, so that of two blocks with a variable of one name, the later hides the earlier only
 * there.
 */
function closuresOf(module: Module, token: Token): Variables[] {
  const { metadata, image } = module;
  const method = metadata.method(token);
  return (image.methodBody(method)?.locals ?? []).flatMap((type, slot) => {
    if (type.kind !== 'named' || tableOf(type.token) !== Table.TypeDef) return [];
    if (!isClosureType(metadata.typeDef(type.token))) return [];
    const made = instructionsOf(module, method).find((instruction) => slotOf(instruction) === slot);
    return made ? { ...wholeMethod, start: made.offset, variables: [local(`CS$<>8__locals${slot}`, slot)] } : [];
  });
}

export function symbolsOf(
  module: Module,
  document: Document,
  usings: string[],
  { token, points, locals, async }: DecompiledMethod,
): MethodSymbols {
  const imports = usings.map((namespace): Import => ({ kind: 'namespace', namespace }));
  const inSlots = locals.flatMap(({ name, slot, start, end }) =>
    slot === undefined ? [] : { start, end, variables: [local(name, slot)] },
  );
  const scopes = [{ ...wholeMethod, variables: [] }, ...closuresOf(module, token), ...inSlots];
  return {
    points: points.map((point) => ({ ...point, document })),
    scopes: scopes.map((scope) => ({ ...scope, constants: [], imports })),
    hoisted: locals.flatMap(({ field, ...named }) => (field === undefined ? [] : { ...named, field })),
    async: async && { ...async, catchHandler: undefined },
  };
}
