import { attempt } from '../errors/failure';
import type { FieldDef, MethodDef } from '../metadata/definitions';
import type { Instruction } from '../metadata/instructions';
import type { Token } from '../metadata/tokens';
import { bodyOf, memberName } from './generated-names';
import { instructionsOf } from './instructions';
import type { Module } from './module';
import { resolveField, resolveMethod } from './types/members';
import type { Types } from './types/types';

/** Tells the code that uses one field, itself or through the lambdas and local functions that it names. */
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
    const { types, module } = this;
    const context = types.method(module, method);
    if (/^(ld|st)s?flda?$/.test(name)) {
      return attempt(() => resolveField(types, operand as Token, context))?.definition === this.field;
    }
    if (!/^(ldftn|call|callvirt)$/.test(name)) return false;
    const callee = attempt(() => resolveMethod(types, operand as Token, context));
    const isInner = callee?.module === module && memberName(callee.definition.name).inner !== undefined;
    return isInner && this.isIn(bodyOf(module, callee.definition.token));
  }
}
