import { aged, either, type Operand, renamedBy, unknown } from './operand';

/** How long memory goes on contradicting that the program came this way. */
const Contradiction = { none: 0, untilChange: 1, untilAssignment: 2 };

/** What is known at one instruction, over all the ways that lead to it. */
export class Flow {
  constructor(
    public stack: Operand[] = [],
    /** What the compiler's temporaries hold. */
    public temporaries = new Map<string, Operand>(),
    private contradiction = Contradiction.none,
  ) {}

  /** If the fault were here, memory would be as the program last saw it, and that would not have led here. */
  get isRuledOut(): boolean {
    return this.contradiction !== Contradiction.none;
  }

  copy(): Flow {
    return new Flow([...this.stack], new Map(this.temporaries), this.contradiction);
  }

  merge(other: Flow): Flow {
    const stack = this.stack.map((operand, index) => either(operand, other.stack[index] ?? unknown));
    const shared = [...this.temporaries].filter(([key, { text }]) => other.temporaries.get(key)?.text === text);
    return new Flow(stack, new Map(shared), Math.min(this.contradiction, other.contradiction));
  }

  pop(): Operand {
    return this.stack.pop() ?? unknown;
  }

  /** In the order in which they were pushed. */
  take(count: number): Operand[] {
    return Array.from({ length: count }, () => this.pop()).reverse();
  }

  /** The value that this operand has in memory would have kept the program from going on this way. */
  ruleOut({ isFixed }: Operand): void {
    this.contradiction = Math.max(
      this.contradiction,
      isFixed ? Contradiction.untilAssignment : Contradiction.untilChange,
    );
  }

  /** The program has written to the heap or called a method, or with `isLocal`, may have assigned a local. */
  change(isLocal = false): void {
    this.stack = this.stack.map((operand) => aged(operand, isLocal));
    if (isLocal || this.contradiction === Contradiction.untilChange) this.contradiction = Contradiction.none;
  }

  forgetName(assigned: string): void {
    this.stack = this.stack.map((operand) => renamedBy(operand, assigned));
    for (const [key, operand] of this.temporaries) this.temporaries.set(key, renamedBy(operand, assigned));
  }
}
