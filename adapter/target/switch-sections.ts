// The PDB has no scope for a variable that one section of a switch declares, if a lambda captures it; nor for that of an
// arm of a switch expression in a state machine. Either is a field beside those of the other sections, which may have the
// same name. A section is one stretch of IL with a single way in, and its variables are used only there.
import type { FieldDef, MethodDef } from '../metadata/definitions';
import type { Instruction } from '../metadata/instructions';
import type { IlRange, SequencePoint } from '../metadata/portable-pdb';
import { isBranch, isJump, reachable } from './control-flow';
import { FieldUses } from './field-uses';
import { instructionsOf } from './instructions';
import type { Module } from './module';
import { covers, pointCovering, sequencePoints } from './sequence-points';
import type { Types } from './types/types';

class Switch {
  private readonly code: Instruction[];
  private readonly points: readonly SequencePoint[];

  /** `around` takes in the whole of it. */
  constructor(
    private readonly module: Module,
    private readonly body: MethodDef,
    private readonly around: IlRange,
  ) {
    const isInside = ({ offset }: { offset: number }): boolean => around.start <= offset && offset < around.end;
    this.code = instructionsOf(module, body).filter(isInside);
    this.points = sequencePoints(module, body.token);
  }

  /** `around` itself for a field of a state machine that no switch expression declares. */
  sectionOf(uses: FieldUses, isHoisted: boolean): IlRange | undefined {
    const isUse = (instruction: Instruction): boolean => uses.isAt(this.body, instruction);
    const binding = this.code.find(isUse);
    const expression = binding && this.expressionAround(binding.offset);
    if (isHoisted && !expression) return this.around;
    if (!binding) return undefined;
    if (!this.isHidden(binding)) {
      const tests = expression ?? this.code.find((each) => isBranch(each) && this.isHidden(each));
      return tests && this.sectionAt(binding.offset, tests.offset);
    }
    const use = this.code.find((each) => !this.isHidden(each) && isUse(each)) ?? this.firstStatementAfter(binding);
    return use && this.sectionAt(use.offset, binding.offset);
  }

  /** `tests` is an offset in the hidden code that chooses among the sections. */
  private sectionAt(inside: number, tests: number): IlRange | undefined {
    const { module, body, around } = this;
    for (const [index, { offset: start, hidden }] of this.points.entries()) {
      if (hidden || start <= tests || start > inside) continue;
      const entry = this.afterWhenClause(this.points[index + 1]) ?? start;
      const others = reachable(module, body, around.start, ({ offset }) => offset === entry);
      const end = this.code.find(({ offset }) => offset > entry && others.has(offset))?.offset ?? around.end;
      if (inside < end) return { start, end };
    }
    return undefined;
  }

  /** A `when` clause leads to later sections too. It ends in a branch, in a Debug build over a hidden jump to them. */
  private afterWhenClause(next: SequencePoint | undefined): number | undefined {
    const at = this.code.findIndex(({ offset }) => offset === next?.offset);
    const [last, following] = [this.code[at - 1], this.code[at]];
    if (!last || !following || !isBranch(last)) return undefined;
    return next?.hidden && isJump(following) ? following.next : following.offset;
  }

  /** A Debug build puts a `nop` that is jumped over before the arms of a switch expression, and another after them. */
  private expressionAround(inside: number): SequencePoint | undefined {
    const open: SequencePoint[] = [];
    for (const [index, { name, offset, next }] of this.code.entries()) {
      const before = this.code[index - 1];
      if (offset > inside || name !== 'nop' || !before || !isBranch(before) || before.operand !== next) continue;
      const point = pointCovering(this.points, offset);
      if (point?.offset !== offset || this.code[index - 2]?.name !== 'ldc.i4.1') continue;
      const innermost = open.at(-1);
      if (innermost && covers(point, innermost)) open.pop();
      else open.push(point);
    }
    return open.at(-1);
  }

  private firstStatementAfter({ offset }: Instruction): Instruction | undefined {
    const reached = reachable(this.module, this.body, offset, (each) => !this.isHidden(each));
    return this.code.find((each) => reached.has(each.offset) && !this.isHidden(each));
  }

  private isHidden({ offset }: Instruction): boolean {
    return pointCovering(this.points, offset)?.hidden ?? true;
  }
}

/** The part of `body` in which a field stands for its variable. `stated` is the scope that the PDB gives it or its closure. */
export const sectionOf = (
  types: Types,
  module: Module,
  body: MethodDef,
  field: FieldDef,
  stated: IlRange,
): IlRange | undefined =>
  new Switch(module, body, stated).sectionOf(new FieldUses(types, module, field), field.owner === body.owner);
