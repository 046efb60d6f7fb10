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
  private hasEnded = false;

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

  /**
   * To be called when the call is over. The next one, such as a lambda's for the next item, may lie at its very place.
   */
  end(): void {
    this.hasEnded = true;
  }

  isCallOf(frame: Frame): boolean {
    if (this.hasEnded || frame.module !== this.module || frame.definition.token !== this.definition.token) return false;
    return frame.stackAddress === this.stackAddress || (this.isInHandler && frame.stackAddress > this.stackAddress);
  }

  /** Whether the frame's call has begun since the step did. Once the origin is over, that shows only as it begins. */
  precedes(frame: Frame): boolean {
    if (frame.native().isChild) return false;
    if (!this.hasEnded) return frame.stackAddress < this.stackAddress;
    return frame.offset === 0 && (frame.mapping === 'exact' || frame.mapping === 'prologue');
  }

  isUnwoundBy(handlerFrame: Address): boolean {
    return this.hasEnded || this.stackAddress < handlerFrame;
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
