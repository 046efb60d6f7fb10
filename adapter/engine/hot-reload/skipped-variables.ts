// A remapped call keeps each variable whose home, a slot or a field, the new code has kept. Any other starts from zero,
// and the code that would have set it lies behind. Roslyn does not look for those.
import { decodeInstructions, type Instruction, variableOf } from '../../metadata/instructions';
import type { Metadata } from '../../metadata/metadata';
import type { MethodBody } from '../../metadata/method-body';
import type { TypeSignature } from '../../metadata/signatures';
import { type IlOffset, Table, tableOf, type Token } from '../../metadata/tokens';
import type { DebugInfo } from '../../symbols/decompiled-symbols';
import { roleOf } from '../../target/generated-variables';

/** A place in one version of a method. */
export interface Position {
  metadata: Metadata;
  symbols: Pick<DebugInfo, 'scopes' | 'hoistedScopes'>;
  method: Token;
  body: MethodBody;
  offset: IlOffset;
}

interface Home {
  /** The same for the same slot or field in each version. */
  id: string;
  /** As instructions tell it. */
  key: string;
  /** Nothing for what the compiler needs for itself, as a closure. */
  name: string | undefined;
}

function homesAt({ metadata, symbols, method, body, offset }: Position): Home[] {
  const isInScope = (range: { start: number; end: number } | undefined): boolean =>
    !!range && range.start <= offset && offset < range.end;
  const withContents = (id: string, key: string, compiled: string, type: TypeSignature | undefined): Home[] => {
    const role = roleOf(compiled);
    const closure =
      role?.kind === 'closure' && type?.kind === 'named' && tableOf(type.token) === Table.TypeDef
        ? metadata.typeDef(type.token)
        : undefined;
    const captured = (closure?.fields ?? [])
      .filter(({ name }) => !name.startsWith('<>9'))
      .map(({ token, name }): Home => {
        const inner = roleOf(name);
        return { id: `field ${token}`, key: name, name: inner?.kind === 'variable' ? inner.name : undefined };
      });
    return [{ id, key, name: role?.kind === 'variable' ? role.name : undefined }, ...captured];
  };
  const locals = symbols
    .scopes(method)
    .filter(isInScope)
    .flatMap(({ variables }) => variables);
  const ranges = symbols.hoistedScopes(method);
  const hoisted = ranges
    ? metadata.method(method).owner.fields.filter(({ name }) => isInScope(ranges[roleOf(name)?.scope ?? -1]))
    : [];
  return [
    ...locals.flatMap(({ name, slot }) => withContents(`slot ${slot}`, `slot ${slot}`, name, body.locals[slot])),
    ...hoisted.flatMap(({ token, name, type }) => withContents(`field ${token}`, name, name, type)),
  ];
}

function storedBy(instruction: Instruction, metadata: Metadata): string | undefined {
  if (/^(stloc|ldloca)/.test(instruction.name)) return `slot ${variableOf(instruction)}`;
  if (instruction.name !== 'stfld' && instruction.name !== 'ldflda') return undefined;
  const token = instruction.operand as Token;
  return (tableOf(token) === Table.Field ? metadata.field(token) : metadata.memberRef(token)).name;
}

/**
 * Those that the new code sets before its position, in a home that the old code did not have. One `isNew` unless it
 * would lose a value that it has now, or is the compiler's own.
 */
export function skippedVariables(
  old: Position,
  parameters: readonly (string | undefined)[],
  fresh: Position,
): { name: string | undefined; isNew: boolean }[] {
  const before = homesAt(old);
  const names = new Set([...parameters, ...before.map(({ name }) => name), undefined]);
  const passed = decodeInstructions(fresh.body.il).filter(({ offset }) => offset < fresh.offset);
  const stored = new Set(passed.map((instruction) => storedBy(instruction, fresh.metadata)));
  return homesAt(fresh)
    .filter(({ id, key }) => stored.has(key) && !before.some((home) => home.id === id))
    .map(({ name }) => ({ name, isNew: !names.has(name) }));
}
