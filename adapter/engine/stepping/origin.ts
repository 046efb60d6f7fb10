import type { MethodDef } from '../../metadata/definitions';
import type { SequencePoint } from '../../metadata/portable-pdb';
import type { IlOffset } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Module } from '../../target/module';

/** The call and the statement that a step is leaving. */
export class Origin {
  readonly threadId: number;
  readonly module: Module;
  readonly definition: MethodDef;
  readonly statement: SequencePoint | undefined;
  readonly offset: IlOffset;
  private readonly stackAddress: Address;
  /** A catch or finally block runs in a frame of its own, further in than that of its method. */
  private readonly isInHandler: boolean;

  constructor(frame: Frame) {
    const { offset } = frame;
    this.threadId = frame.threadId;
    this.module = frame.module;
    this.definition = frame.definition;
    this.statement = frame.statement;
    this.offset = offset;
    this.stackAddress = frame.stackAddress;
    const handlers = frame.module.image.methodBody(frame.definition)?.handlers ?? [];
    this.isInHandler = handlers.some(({ handlerStart, handlerEnd }) => handlerStart <= offset && offset < handlerEnd);
  }

  isCallOf(frame: Frame): boolean {
    if (frame.module !== this.module || frame.definition !== this.definition) return false;
    return frame.stackAddress === this.stackAddress || (this.isInHandler && frame.stackAddress > this.stackAddress);
  }

  isCallerOf(frame: Frame): boolean {
    return frame.stackAddress < this.stackAddress;
  }

  isUnwoundBy(handlerFrame: Address): boolean {
    return this.stackAddress < handlerFrame;
  }

  /** The compiler lists a statement again where it goes on after a switch expression inside it. */
  continuesAt(point: SequencePoint): boolean {
    const { statement } = this;
    if (!statement || point === statement) return false;
    return (['document', 'line', 'column', 'endLine', 'endColumn'] as const).every(
      (key) => point[key] === statement[key],
    );
  }
}
