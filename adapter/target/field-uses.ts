import { attempt } from '../errors/failure';
import type { FieldDef, MethodDef } from '../metadata/definitions';
import type { Instruction } from '../metadata/instructions';
import { Table, tableOf, type Token } from '../metadata/tokens';
import { bodyOf, memberName } from './generated-names';
import { instructionsOf } from './instructions';
import type { Module } from './module';
import { resolveField, resolveMethod } from './types/members';
import type { Types } from './types/types';

/** Finds the IL that uses one field, directly or through the lambdas and local functions that it refers to. */
export class FieldUses {
  private readonly seen = new Set<MethodDef>();

  constructor(
    private readonly types: Types,
    private readonly module: Module,
    private readonly field: FieldDef,
  ) {}

  isIn(method: MethodDef): boolean {
    if (this.seen.has(method)) return false;
    this.seen.add(method);
    return instructionsOf(this.module, method).some((instruction) => this.isAt(method, instruction));
  }

  isAt(method: MethodDef, { name, operand }: Instruction): boolean {
    const { types, module, field } = this;
    const token = operand as Token;
    if (/^(ld|st)s?flda?$/.test(name)) {
      if (this.nameOf(token) !== field.name) return false;
      return attempt(() => resolveField(types, token, types.method(module, method)))?.definition === field;
    }
    if (!/^(ldftn|call|callvirt)$/.test(name) || !memberName(this.nameOf(token)).inner) return false;
    const callee = attempt(() => resolveMethod(types, token, types.method(module, method)));
    return callee?.module === module && this.isIn(bodyOf(module, callee.definition.token));
  }

  /** Comparing names first avoids resolving every token in the code. */
  private nameOf(token: Token): string {
    const { metadata } = this.module;
    const table = tableOf(token);
    if (table === Table.MethodSpec) return this.nameOf(metadata.methodSpec(token).method);
    if (table === Table.MemberRef) return metadata.memberRef(token).name;
    return (table === Table.Field ? metadata.field(token) : metadata.method(token)).name;
  }
}
