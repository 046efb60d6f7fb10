import type { CorFunction } from '../cordebug/code';
import type { CorFrame, Mapping } from '../cordebug/frame';
import type { CorValue } from '../cordebug/value';
import { attempt } from '../errors/failure';
import { notInPlaceYet, optimizedAway } from '../errors/values';
import type { MethodDef } from '../metadata/definitions';
import type { SequencePoint } from '../metadata/portable-pdb';
import type { IlOffset, Token } from '../metadata/tokens';
import { exactTypeOf, genericArgumentsOf, isGeneric, rootIn, type Slot } from './frame-slots';
import type { Address, Location, Memory } from './memory';
import type { Module } from './module';
import type { Modules } from './modules';
import type { OptimizedVariables } from './optimized-variables';
import { locate } from './roots';
import { pointCovering, sequencePoints, statementAt } from './sequence-points';
import type { RuntimeTypes } from './types/runtime-types';
import type { Method, Type } from './types/type';
import type { Types } from './types/types';

/** What a frame needs of the program. */
export interface FrameWorld {
  readonly memory: Memory;
  readonly modules: Modules;
  readonly types: Types;
  readonly runtimeTypes: RuntimeTypes;
  readonly optimizedVariables: OptimizedVariables;
}

/** A frame of a method that was emitted at run time. */
export interface EmittedFrame {
  readonly kind: 'emitted';
  readonly name: string;
  /** Without its namespace. */
  readonly shortName?: string;
}

export type StackEntry = Frame | EmittedFrame;

/** A managed stack frame. It stays usable across a func-eval, which neuters the runtime's own frame objects. */
export class Frame {
  readonly kind = 'managed';
  readonly offset: IlOffset;
  readonly mapping: Mapping;
  /** The memory's epoch when the frame was found. */
  readonly epoch: number;
  /** Whether its statement is one that it may already have left. */
  isShownBehind = false;
  private knownSourceOffset: IlOffset | undefined;
  private knownMethod: Method | undefined;

  constructor(
    private readonly world: FrameWorld,
    readonly threadId: number,
    /** 0 for the innermost. */
    readonly depth: number,
    readonly module: Module,
    readonly definition: MethodDef,
    /** The runtime's current object for this frame. It is not the caller's to release. */
    readonly native: () => CorFrame,
    { offset, mapping } = native().position,
  ) {
    this.offset = offset as IlOffset;
    this.mapping = mapping;
    this.epoch = world.memory.epoch;
  }

  /** With its generic arguments, where the runtime still knows them. */
  get method(): Method {
    return (this.knownMethod ??= this.world.types.method(this.module, this.definition, this.genericArguments()));
  }

  get stackAddress(): Address {
    return this.native().stackAddress;
  }

  get points(): readonly SequencePoint[] {
    return sequencePoints(this.module, this.definition);
  }

  /** An offset in the statement that is running, which decides the line and the scope. */
  get sourceOffset(): IlOffset {
    const startsStatement = (): boolean => pointCovering(this.points, this.offset)?.offset === this.offset;
    return (this.knownSourceOffset ??= this.depth > 0 && startsStatement() ? this.callOffset : this.offset);
  }

  /** Has it shown in the statement at this offset, which it has just run. */
  showAt(offset: IlOffset): void {
    this.knownSourceOffset = offset;
    this.isShownBehind = true;
  }

  /**
   * At or before the call that the frame is in. A caller stands at its return address, which can belong to the code after
   * the call: Release IL has no `nop` there, and a struct can be returned straight into its variable.
   */
  get callOffset(): IlOffset {
    if (this.depth === 0 || this.mapping !== 'exact') return this.offset;
    const offset = attempt(() => {
      using code = this.native().nativeCode();
      return code.ilOffsetAt(code.address + this.native().nativeOffset - 1) as IlOffset | undefined;
    });
    return offset ?? this.offset;
  }

  get statement(): SequencePoint | undefined {
    if (this.mapping === 'epilogue' && !this.isShownBehind) return this.points.findLast((point) => !point.hidden);
    return statementAt(this.points, this.sourceOffset);
  }

  /** Whether each variable has one fixed place on the stack. ReadyToRun code stays optimized whatever its module says. */
  get hasFixedHomes(): boolean {
    return !this.module.isOptimized && !this.module.image.isReadyToRun && this.mapping !== 'prologue';
  }

  locate(slot: Slot, type: Type): Location {
    if (this.hasFixedHomes) {
      if (this.offset > 0 || slot.kind !== 'argument' || !isGeneric(this.definition)) return locate(this.root(slot));
      return attempt(() => locate(this.root(slot))) ?? this.world.optimizedVariables.locateEarly(this, slot, type);
    }
    if (this.entersHandler) throw notInPlaceYet();
    return this.world.optimizedVariables.locate(this, slot, type);
  }

  /** The slot's type according to the runtime, for when metadata cannot tell. */
  exactType(slot: Slot): Type {
    using root = this.root(slot);
    return exactTypeOf(root, this.world.runtimeTypes);
  }

  root(slot: Slot): CorValue {
    if (this.entersHandler) throw notInPlaceYet();
    if (!this.hasFixedHomes && !this.world.optimizedVariables.isSafeForRuntime(this, slot)) throw optimizedAway();
    return rootIn(this.native(), slot);
  }

  /**
   * A filter, catch or finally block is a funclet with a prologue of its own, during which the runtime finds variables
   * in the wrong place.
   */
  private get entersHandler(): boolean {
    if (this.mapping !== 'prologue') return false;
    using code = this.native().nativeCode();
    return this.native().nativeOffset > code.bodyStart;
  }

  private genericArguments(): Type[] | undefined {
    return isGeneric(this.definition) ? attempt(() => genericArgumentsOf(this.native(), this.world.runtimeTypes)) : [];
  }
}

/** Nothing where it is the latest. */
function earlierVersion({ edits }: Module, code: CorFunction): number | undefined {
  const version = edits && code.version;
  return version !== undefined && edits?.versionAfter(code.token as Token, version) ? version : undefined;
}

/** Which method an ICorDebug frame belongs to. */
export function identify(
  modules: Modules,
  native: CorFrame,
): { kind: 'managed'; module: Module; definition: MethodDef } | EmittedFrame {
  using code = native.function();
  const { moduleIdentity, token } = code;
  const module = modules.findAny(moduleIdentity);
  const definition = module && attempt(() => module.metadata.method(token as Token, earlierVersion(module, code)));
  if (module && definition && !module.isEmitted) return { kind: 'managed', module, definition };
  if (!definition) return { kind: 'emitted', name: '[Emitted code]' };
  const { owner, name } = definition;
  return { kind: 'emitted', name: `${owner.fullName}.${name}`, shortName: `${owner.name}.${name}` };
}
