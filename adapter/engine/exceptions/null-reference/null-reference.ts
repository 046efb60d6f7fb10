// Says which reference a NullReferenceException was about. Only unoptimized code is examined: elsewhere the faulting
// instruction may be an inlined callee's, or have been moved from another statement.
import type { CorCode } from '../../../cordebug/code';
import { type RecordedFrame, recordedFrames } from '../../../cordebug/exception-trace';
import { nullReferenceNote } from '../../../errors/exceptions';
import { attempt } from '../../../errors/failure';
import type { IlRange } from '../../../metadata/portable-pdb';
import type { Token } from '../../../metadata/tokens';
import type { Frame } from '../../../target/frame';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import type { Method } from '../../../target/types/type';
import type { Exception } from '../../../values/exception';
import { Overlay } from '../../../values/overlay';
import { Places } from './places';
import { suspectsIn } from './suspects';

/** The runtime's helpers for unboxing, storing into an array, binding a method and awaiting fault on behalf of their caller. */
const isHelper = ({ owner }: Method): boolean =>
  owner.isCore && /^(Cast|VirtualDispatch|Async)Helpers$/.test(owner.definition.name);

/**
 * The JIT finishes all the IL before each offset that it maps. The address may be one that a call returns to, and no
 * faulting instruction is the first of its stretch, as its operand has to be loaded.
 */
function rangeAround(code: CorCode, address: number): IlRange | undefined {
  const start = code.ilOffsetAt(address - 1);
  const later = code.stretches().flatMap(({ il }) => (start !== undefined && il > start ? il : []));
  return start === undefined ? undefined : ({ start, end: Math.min(...later) } as IlRange);
}

function culpritIn(target: Target, method: Method, range: IlRange, frame?: Frame): string | undefined {
  const places = new Places(new Overlay(target), method, frame, range.start);
  const [first, ...others] = suspectsIn(target.types, method, places, range);
  if (!first?.text || first.text === 'null' || others.some(({ text }) => text !== first.text)) return undefined;
  // It may have been null and have a value by now.
  return attempt(() => first.read?.().isNull) === false ? undefined : nullReferenceNote(first.text, !!first.isResult);
}

function inFrame(target: Target, frame: Frame): string | undefined {
  if (!frame.hasFixedHomes && !target.optimizedVariables.isFirstTier(frame)) return undefined;
  using code = frame.native().nativeCode();
  const range = rangeAround(code, code.address + frame.native().nativeOffset);
  return range && culpritIn(target, frame.method, range, frame);
}

/** Once the frame is gone there are no values, but often only one instruction fits. */
function inRecord(target: Target, method: Method, { token, address }: RecordedFrame): string | undefined {
  if (method.module.isOptimized || method.module.image.isReadyToRun) return undefined;
  using definition = method.module.native.function(token);
  using code = definition.nativeCode();
  const range = rangeAround(code, address);
  return range && culpritIn(target, method, range);
}

function methodOf({ modules, types }: Target, { moduleIdentity, token }: RecordedFrame): Method | undefined {
  const module = modules.find(moduleIdentity);
  return module && attempt(() => types.method(module, module.metadata.method(token as Token)));
}

/** Such as `order.Buyer is null.` Nothing unless that is certain. `thrower` is the thread that is throwing it now. */
export function nullReferenceOf(target: Target, exception: Exception, thrower?: Thread): string | undefined {
  if (exception.type.fullName !== 'System.NullReferenceException') return undefined;
  return attempt(() => {
    using object = target.process.objectAt(exception.value.objectAddress);
    const records = recordedFrames(object, 4).map((record) => ({ record, method: methodOf(target, record) }));
    const origin = records.find(({ method }) => !method || !isHelper(method));
    const frame = thrower?.top && thrower.findFrame(({ method }) => !isHelper(method));
    const isAtOrigin =
      frame && (!origin || (origin.method?.definition === frame.definition && !origin.record.endsThrow));
    if (isAtOrigin) return inFrame(target, frame);
    return origin?.method && inRecord(target, origin.method, origin.record);
  });
}
