// The PDB has no scope for a captured variable that one section of a switch declares, nor for the variable of a switch
// expression's arm in a state machine. Either is a field beside those of the other sections, which may have the same
// name. So the scope is recovered from the IL: a section is one range with a single entry, and its variables are used
// only there. "The tests" below are the hidden code that chooses among the sections.
import type { FieldDef, MethodDef } from '../metadata/definitions';
import type { Instruction } from '../metadata/instructions';
import type { IlRange, SequencePoint } from '../metadata/portable-pdb';
import { isBranch, isJump, reachable } from './control-flow';
import { FieldUses } from './field-uses';
import { roleOf } from './generated-variables';
import { instructionsOf } from './instructions';
import type { Module } from './module';
import { covers, pointCovering, sequencePoints } from './sequence-points';
import type { Types } from './types/types';

class Switch {
  private readonly code: Instruction[];
  private readonly points: readonly SequencePoint[];
  /** A Debug build puts a `nop` that is jumped over before the arms of a switch expression, and another after them. */
  private readonly markers: ReadonlySet<number>;

  /** `around` is a range that contains the whole switch. */
  constructor(
    private readonly types: Types,
    private readonly module: Module,
    private readonly body: MethodDef,
    private readonly around: IlRange,
  ) {
    const isInside = ({ offset }: { offset: number }): boolean => around.start <= offset && offset < around.end;
    this.code = instructionsOf(module, body).filter(isInside);
    this.points = sequencePoints(module, body);
    const isMarker = ({ name, next }: Instruction, at: number): boolean =>
      name === 'nop' && this.code[at - 2]?.name === 'ldc.i4.1' && this.code[at - 1]?.operand === next;
    this.markers = new Set(this.code.filter(isMarker).map(({ offset }) => offset));
  }

  /** `around` itself for a field of a state machine that no switch expression declares. */
  sectionOf(field: FieldDef): IlRange | undefined {
    const isHoisted = field.owner === this.body.owner;
    if (isHoisted && this.markers.size === 0) return this.around;
    const uses = this.usesOf(field);
    const [binding] = uses;
    const expression = binding && (this.expressionAround(binding.offset) ?? this.expressionOver(uses));
    if (isHoisted && !expression) return this.around;
    const tests =
      binding && (this.isHidden(binding) ? binding.offset : (expression?.offset ?? this.testsNear(binding)));
    if (tests === undefined) return undefined;
    const written = uses.filter((each) => each.offset > tests && !this.isHidden(each));
    if (!isHoisted && !written[0]) return undefined;
    const section = written[0] ? this.sectionAt(written[0].offset, tests) : this.sectionOfUnused(field, tests);
    // An arm may also be the first to assign a variable that was declared before the switch.
    return isHoisted && section && written.some(({ offset }) => offset >= section.end) ? this.around : section;
  }

  /**
   * An offset in the tests, for a variable that is first set in the switch's governing expression or in a `when`
   * clause.
   */
  private testsNear({ offset }: Instruction): number | undefined {
    const index = this.points.findLastIndex((point) => point.offset <= offset);
    const [own, next] = this.points.slice(index);
    const last = this.code.find((each) => each.next === next?.offset);
    if (!own || !next?.hidden || !last || isJump(last)) return undefined;
    return isBranch(last) ? own.offset - 1 : next.offset;
  }

  private usesOf(field: FieldDef): Instruction[] {
    return this.code.filter((each) => new FieldUses(this.types, this.module, field).isAt(this.body, each));
  }

  /**
   * For a variable that its section never uses: the first section that is reachable from the tests and uses no other
   * variable of its name. The fields are in the order of the sections.
   */
  private sectionOfUnused(field: FieldDef, tests: number): IlRange | undefined {
    const { fields } = field.owner;
    const namesakes = fields.filter((each) => each !== field && roleOf(each.name)?.name === roleOf(field.name)?.name);
    const previous = namesakes.findLast((each) => each.token < field.token && this.usesOf(each).length > 0);
    const from = (previous && this.sectionOf(previous)?.end) ?? 0;
    const taken = namesakes.flatMap((each) => this.usesOf(each)).filter((each) => !this.isHidden(each));
    const reached = reachable(this.module, this.body, tests, () => false);
    for (const { offset, hidden } of this.points) {
      const section = !hidden && offset >= from && reached.has(offset) ? this.sectionAt(offset, tests) : undefined;
      if (section && !taken.some((use) => section.start <= use.offset && use.offset < section.end)) return section;
    }
    return undefined;
  }

  /** `tests` is an offset in the hidden code that chooses among the sections. */
  private sectionAt(inside: number, tests: number): IlRange | undefined {
    const { module, body, around } = this;
    for (const [index, { offset: start, hidden }] of this.points.entries()) {
      if (hidden || start <= tests || start > inside) continue;
      const entry = this.afterWhenClause(index) ?? start;
      // After a `yield`, the tests are not reachable from the start of the range.
      const others = new Set(
        [around.start, tests].flatMap((from) => [...reachable(module, body, from, ({ offset }) => offset === entry)]),
      );
      const end = this.code.find(({ offset }) => offset > entry && others.has(offset))?.offset ?? around.end;
      if (inside < end) return { start, end };
    }
    return undefined;
  }

  /**
   * Where a section's own code starts. Its `when` clause is no entry, as that also leads to later sections. The clause
   * ends in a branch, which in a Debug build skips the hidden code that jumps to them.
   */
  private afterWhenClause(index: number): number | undefined {
    const last = this.code.find(({ next }) => next === this.points[index + 1]?.offset);
    if (!last || !isBranch(last)) return undefined;
    const statement = this.points.find(({ offset, hidden }) => !hidden && offset >= last.next);
    return statement?.offset === last.operand ? last.operand : last.next;
  }

  private expressionAround(inside: number): SequencePoint | undefined {
    const open: SequencePoint[] = [];
    for (const point of this.points.filter((each) => each.offset <= inside && this.markers.has(each.offset))) {
      const innermost = open.at(-1);
      if (innermost && covers(point, innermost)) open.pop();
      else open.push(point);
    }
    return open.at(-1);
  }

  /** The compiler may store the governing expression's value straight into an arm's variable, and test it there. */
  private expressionOver([binding, ...others]: Instruction[]): SequencePoint | undefined {
    const own = binding && pointCovering(this.points, binding.offset);
    const next = own && this.points[this.points.indexOf(own) + 1];
    if (!next || !this.markers.has(next.offset)) return undefined;
    const isTested = others.some((each) => this.isHidden(each) && this.expressionAround(each.offset) === next);
    return isTested || own.offset <= this.around.start ? next : undefined;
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
): IlRange | undefined => new Switch(types, module, body, stated).sectionOf(field);
