// The runtime can tell a call's result only at the instruction after the call, so each call that a step passes gets a
// breakpoint there.
import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import { locate } from '../../target/roots';
import { pointCovering } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import { isComplete, namedPart, type Type } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import { Snapshot } from '../../values/snapshot';
import type { Variable } from '../../values/variables';
import type { RunParts } from '../run-parts';
import { type CallSite, callsAhead } from './call-sites';

/** Recursion and other threads hit the same breakpoints, each at a cost. After this many the results are given up. */
const mostHits = 64;

const isPlumbing = ({ name }: CallSite): boolean => /^(GetAwaiter|ConfigureAwait|op_Implicit|\.ctor)$/.test(name);

function returnTypeOf(frame: Frame, call: CallSite): Type {
  const { method, module } = frame;
  const typeArgs = namedPart(method.resolve(call.owner))?.args ?? [];
  const methodArgs = call.methodArgs.map((arg) => method.resolve(arg));
  return method.owner.resolver.resolve(call.signature.returnType, { module, typeArgs, methodArgs });
}

/** The results of the calls that one step has passed. */
export class ReturnValues implements Disposable {
  private readonly breakpoints: Disposable[] = [];
  private results: { method: MethodDef; snapshot: Snapshot }[] = [];
  private hits = 0;

  constructor(private readonly run: RunParts) {}

  /** Watches the calls that are left in the frame's statement. In the hidden rest of an await, that is its result. */
  watch(frame: Frame): void {
    if (frame.module.isOptimized || !frame.module.pdb) return;
    const isHidden = pointCovering(frame.points, frame.offset)?.hidden ?? true;
    const calls = callsAhead(frame).filter((call) => {
      const { returnType } = call.signature;
      if (returnType.kind === 'primitive' && returnType.name === 'void') return false;
      return isHidden ? call.name === 'GetResult' : !isPlumbing(call);
    });
    // The runtime declines some calls, such as those that return a large struct.
    for (const call of calls) attempt(() => this.plantAfter(frame, call));
  }

  stopWatching(): void {
    disposeAll(this.breakpoints.splice(0));
  }

  /** The last is `$ReturnValue`; those before it are numbered in the order of their calls. */
  variables(frame: Frame, overlay: Overlay): Variable[] {
    const results = this.results.filter(({ method }) => method === frame.definition);
    return results.map(({ snapshot }, index) => ({
      name: `$ReturnValue${index === results.length - 1 ? '' : index + 1}`,
      value: snapshot.valueIn(overlay),
      isCopy: true,
    }));
  }

  [Symbol.dispose](): void {
    this.forget();
  }

  /** To be called when the call that got them ends, as the method's next call may lie at the same place. */
  forget(): void {
    this.stopWatching();
    disposeAll(this.results.map(({ snapshot }) => snapshot));
    this.results = [];
  }

  private plantAfter(frame: Frame, call: CallSite): void {
    const { module, definition, threadId, stackAddress } = frame;
    using code = frame.native().nativeCode();
    const onHit = (thread: Thread): undefined => {
      if (thread.id === threadId) attempt(() => this.capture(thread, stackAddress, call));
      if (++this.hits === mostHits) this[Symbol.dispose]();
      return undefined;
    };
    const site = { module, method: definition.token, offset: call.offset };
    for (const offset of code.returnValueOffsets(call.offset)) {
      this.breakpoints.push(this.run.planted.plantNative(site, code, offset, { onHit }));
    }
  }

  private capture({ top }: Thread, stackAddress: Address, call: CallSite): void {
    if (top?.stackAddress !== stackAddress) return;
    const { target } = this.run;
    const type = returnTypeOf(top, call);
    if (!isComplete(type) || !isReturnedWhole(type, target.layouts.sizeOf(type))) return;
    const location = locate(top.native().returnValue(call.offset));
    const bytes =
      'bytes' in location ? location.bytes : target.memory.read(location.address, target.layouts.sizeOf(type));
    this.results.push({ method: top.definition, snapshot: new Snapshot(target, type, bytes) });
  }
}

const isReturnedWhole = (type: Type, size: number): boolean => type.kind !== 'byref' && size <= 8;
