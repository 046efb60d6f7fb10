// A call's result can be read only at the instruction after the call, so each call that a step passes gets a breakpoint
// there.
import type { CorCode } from '../../cordebug/code';
import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import { callLabel, type CallSite, callsAhead, callsIn, currentRange } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import { instructionsOf } from '../../target/instructions';
import { type Address, addressIn, type Location, pointerSize } from '../../target/memory';
import { locate } from '../../target/roots';
import { pointCovering } from '../../target/sequence-points';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { addressSlots } from '../../target/types/address-slots';
import { resolveMethod } from '../../target/types/members';
import { isComplete, namedPart, type Type } from '../../target/types/type';
import type { Types } from '../../target/types/types';
import type { Overlay } from '../../values/overlay';
import { Snapshot } from '../../values/snapshot';
import { declaredNames, nameTuples, type TupleNames } from '../../values/tuple-names';
import type { Value } from '../../values/value';
import type { Variable } from '../../values/variables';
import type { AwaitResult } from '../async/model';
import { asyncMethodOf } from '../async/models';
import type { ControlParts } from '../control/parts';
import { StructResult } from './struct-results';

/**
 * Recursion, loops and other threads hit the same breakpoints, each at a cost. After this many the results are given
 * up. Other threads can have many turns before the stepping one has its own.
 */
const mostHits = { own: 64, others: 512 };

/** What the compiler calls of its own accord, and an indexer whose `ref` result is only there to be assigned to. */
function isPlumbing({ module, definition }: Frame, { name, offset, signature }: CallSite): boolean {
  if (/^(GetAwaiter|ConfigureAwait|GetTypeFromHandle|op_Implicit|\.ctor|<Clone>\$|InlineArray\w+)$/.test(name))
    return true;
  if (name !== 'get_Item' || signature.returnType.kind !== 'byref') return false;
  const next = instructionsOf(module, definition).find((instruction) => instruction.offset > offset);
  return !/^(ldind|ldobj|ldfld|stloc|call|ret)/.test(next?.name ?? '');
}

function returnTypeOf(frame: Frame, call: CallSite): Type {
  const { method, module } = frame;
  const typeArgs = namedPart(method.resolve(call.owner))?.args ?? [];
  const methodArgs = call.methodArgs.map((arg) => method.resolve(arg));
  return method.owner.resolver.resolve(call.signature.returnType, { module, typeArgs, methodArgs });
}

function tupleNamesOf(types: Types, frame: Frame, call: CallSite): TupleNames | undefined {
  const { module, definition, returnType } = resolveMethod(types, call.token, frame.method);
  const names = nameTuples(
    returnType,
    definition.signature.returnType,
    declaredNames(module, definition.resultParameter),
  );
  return returnType.kind === 'byref' ? names?.inner[0] : names;
}

/** No handle can follow the pointer of a span. The collector does follow it in the frame, so it is read from there. */
const staysInFrame = ({ layouts }: Target, type: Type): boolean =>
  addressSlots(layouts, type).some(({ kind }) => kind === 'interior');

/** A call in one frame. */
interface Watched {
  method: MethodDef;
  stackAddress: Address;
  call: CallSite;
  label: string;
}

interface Result extends Watched {
  type: Type;
  /** Nothing for one that could not be read. */
  valueIn: ((overlay: Overlay) => Value) | undefined;
}

/** The results of the calls that one step has passed. */
export class ReturnValues implements Disposable {
  private readonly breakpoints = new Map<string, Disposable[]>();
  private readonly snapshots: Snapshot[] = [];
  private results: Result[] = [];
  /** Calls that give no sign when they return. */
  private unwatchable: Watched[] = [];
  private readonly hitsLeft = { ...mostHits };

  constructor(private readonly parts: ControlParts) {}

  /** Watches the calls that are left in the frame's statement. In the hidden rest of an await, that is its result. */
  watch(frame: Frame): void {
    if (frame.module.isOptimized || !frame.module.pdb || this.hitsLeft.own <= 0 || this.hitsLeft.others <= 0) return;
    const { definition: method, stackAddress } = frame;
    const isHidden = pointCovering(frame.points, frame.offset)?.hidden ?? true;
    // A caller stands at its return address, which may count to what follows the call.
    const calls = frame.depth > 0 ? callsIn(frame.module, method, currentRange(frame)) : callsAhead(frame);
    for (const call of calls) {
      const { returnType } = call.signature;
      if (returnType.kind === 'primitive' && returnType.name === 'void') continue;
      const key = `${stackAddress} ${method.token} ${call.offset}`;
      const ofAwait = asyncMethodOf(frame)?.resultOf(call);
      const isShown = ofAwait ? ofAwait.kind !== 'none' : !isHidden && !isPlumbing(frame, call);
      if (this.breakpoints.has(key) || !isShown) continue;
      const label = ofAwait ? 'await' : (attempt(() => callLabel(frame, call)) ?? call.name).replace(/\.get$/, '');
      const watched = { method, stackAddress, call, label };
      const breakpoints = attempt(() => this.bindAfter(frame, watched, ofAwait)) ?? [];
      this.breakpoints.set(key, breakpoints);
      if (breakpoints.length === 0) this.unwatchable.push(watched);
    }
  }

  stopWatching(): void {
    disposeAll([...this.breakpoints.values()].flat());
    this.breakpoints.clear();
  }

  /** To be called when an async call gives up its frame. The thread's next call may have one at the very same place. */
  leaveFrame(): void {
    this.stopWatching();
    for (const result of this.results) {
      const type = result.type.kind === 'byref' ? result.type.target : result.type;
      if (result.valueIn && staysInFrame(this.parts.target, type)) result.valueIn = undefined;
    }
  }

  /** To be called when the call that got them ends, as the method's next call may lie at the same place. */
  forget(): void {
    this.stopWatching();
    disposeAll(this.snapshots.splice(0));
    this.results = [];
    this.unwatchable = [];
  }

  /** That of the last call is `$ReturnValue`; those before it are numbered in the order of their calls. */
  variables(frame: Frame, overlay: Overlay): Variable[] {
    // An await moves a call to another frame.
    const isOwn = ({ method, stackAddress }: Watched): boolean =>
      method === frame.definition && (stackAddress === frame.stackAddress || !!asyncMethodOf(frame));
    const results = this.results.filter(isOwn);
    const ahead = callsAhead(frame).map(({ offset }) => offset);
    const unseen = this.unwatchable.filter((other) => isOwn(other) && !ahead.includes(other.call.offset));
    return results.flatMap(({ call, label, valueIn }, index) => {
      if (!valueIn) return [];
      const isLast = index === results.length - 1 && !unseen.some((other) => other.call.offset > call.offset);
      const namesakes = results.slice(0, index).filter((other) => other.label === label).length;
      return {
        name: `$ReturnValue${isLast ? '' : index + 1}`,
        label: `${label} returned${namesakes > 0 ? ` (${namesakes + 1})` : ''}`,
        value: valueIn(overlay),
        isCopy: true,
      };
    });
  }

  [Symbol.dispose](): void {
    this.forget();
  }

  private bindAfter(frame: Frame, watched: Watched, ofAwait: AwaitResult | undefined): Disposable[] {
    const { target } = this.parts;
    const { call } = watched;
    using code = frame.native().nativeCode();
    const type = returnTypeOf(frame, call);
    if (!isComplete(type)) return [];
    if (ofAwait?.kind === 'stored') {
      const slot = { kind: 'local', index: ofAwait.local } as const;
      const onStored = (top: Frame): void => this.take(top, watched, type, () => () => top.locate(slot, type));
      const stretch = code.stretches().find(({ il }) => il === ofAwait.offset);
      return stretch ? [this.bind(frame, call, code, stretch.start, onStored)] : [];
    }
    const named = namedPart(type);
    if (type.kind !== 'byref' && !(named?.isValueType && !named.isEnum && !named.primitive)) {
      const onReturn = (top: Frame): void =>
        this.take(top, watched, type, () => () => locate(top.native().returnValue(call.offset)));
      return code.returnValueOffsets(call.offset).map((offset) => this.bind(frame, call, code, offset, onReturn));
    }
    const result = StructResult.find(target, frame, code, call, target.layouts.sizeOf(type));
    if (!result) return [];
    const onReturn = (top: Frame): void => {
      if (result.hasReturnedIn(top)) this.take(top, watched, type, () => result.locatorIn(top));
    };
    return [this.bind(frame, call, code, result.returnOffset, onReturn)];
  }

  private bind(
    frame: Frame,
    call: CallSite,
    code: CorCode,
    offset: number,
    onReturn: (top: Frame) => void,
  ): Disposable {
    const { module, definition, threadId, stackAddress } = frame;
    const onHit = (thread: Thread): undefined => {
      const top = thread.id === threadId ? thread.top : undefined;
      if (top?.stackAddress === stackAddress) onReturn(top);
      if (--this.hitsLeft[thread.id === threadId ? 'own' : 'others'] === 0) this.forget();
      return undefined;
    };
    const site = { module, method: definition.token, offset: call.offset };
    return this.parts.boundBreakpoints.bindNative(site, code, offset, { onHit });
  }

  private take(frame: Frame, watched: Watched, type: Type, locator: () => () => Location): void {
    const valueIn = attempt(() => {
      const kept = this.keep(type, locator());
      const names = attempt(() => tupleNamesOf(this.parts.target.types, frame, watched.call));
      return (overlay: Overlay): Value => {
        const value = kept(overlay);
        return value.at(value.type, value.place, names);
      };
    });
    this.results.push({ ...watched, type, valueIn });
  }

  private keep(type: Type, find: () => Location): (overlay: Overlay) => Value {
    const { target } = this.parts;
    const read = (location: Location, size: number): Buffer =>
      'bytes' in location ? location.bytes.subarray(0, size) : target.memory.read(location.address, size);
    if (type.kind === 'byref') {
      const address = addressIn(read(find(), pointerSize));
      return this.keep(type.target, () => ({ address }));
    }
    if (staysInFrame(target, type)) return (overlay) => overlay.root(type, find);
    const snapshot = new Snapshot(target, type, read(find(), target.layouts.sizeOf(type)));
    this.snapshots.push(snapshot);
    return (overlay) => snapshot.valueIn(overlay);
  }
}
