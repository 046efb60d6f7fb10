import { type RecordedFrame, recordedFrames } from '../../cordebug/exception-trace';
import { sosOf } from '../../cordebug/sos';
import { attempt } from '../../errors/failure';
import type { SequencePoint } from '../../metadata/portable-pdb';
import type { IlOffset, Token } from '../../metadata/tokens';
import { methodName, methodSignature, writtenMethod } from '../../target/method-names';
import { sequencePoints, statementAt } from '../../target/sequence-points';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Method } from '../../target/types/type';
import type { Exception } from '../../values/exception';
import type { AsyncMethod } from '../async/model';
import { asyncMethodOf } from '../async/models';
import type { ModuleParts } from '../modules/parts';
import { isPlumbingModule } from '../stacks/rows';
import { liveFrames } from './clauses';

interface TracedFrame {
  method: Method;
  statement: SequencePoint | undefined;
  endsThrow?: boolean;
}

const mostFrames = 200;
/** A longer one would push its file out of sight. */
const longestSignature = 70;
const hiddenFromTraces = 'System.Diagnostics.StackTraceHiddenAttribute';

function resolved(target: Target, { moduleIdentity, token, address, endsThrow }: RecordedFrame): TracedFrame[] {
  const module = target.modules.find(moduleIdentity);
  const definition = module && attempt(() => module.metadata.method(token as Token));
  if (!module || !definition) return [];
  const points = sequencePoints(module, definition);
  const offset = attempt(() => {
    if (points.length === 0) return undefined;
    // ICorDebug knows only a method's latest code, and of a generic one only what it has seen run.
    if (!target.host.live) return sosOf(target.process).ilOffsetAt(address);
    using method = module.native.function(token);
    using code = method.nativeCode();
    return code.ilOffsetAt(address);
  });
  const statement = offset === undefined ? undefined : statementAt(points, offset as IlOffset);
  return [{ method: target.types.method(module, definition), statement, endsThrow }];
}

/** The runtime notes a frame only when its search for a handler comes to it. These are the frames beyond. */
function framesAhead(thread: Thread, recorded: TracedFrame[]): TracedFrame[] {
  const live: TracedFrame[] = [];
  let above: AsyncMethod | undefined;
  for (const frame of liveFrames(thread)) {
    // The frames that start a state machine would show its method a second time.
    if (above?.includes(frame)) continue;
    above = asyncMethodOf(frame);
    if (live.push({ method: frame.method, statement: frame.statement }) > mostFrames) break;
  }
  const thisThrow = recorded.slice(recorded.findLastIndex(({ endsThrow }) => endsThrow) + 1);
  let passed = 0;
  for (const { method } of thisThrow) {
    const index = live.findIndex((frame, at) => at >= passed && frame.method.definition === method.definition);
    if (index >= 0) passed = index + 1;
  }
  return live.slice(passed);
}

const isHidden = ({ module, definition }: Method): boolean =>
  [definition, definition.owner].some(({ token }) => module.metadata.attribute(token, hiddenFromTraces));

/** Under Just My Code a run of the framework's frames is one line, named after the method that was called from outside it. */
function linesOf({ target, sources, settings, userCode }: ModuleParts, frames: TracedFrame[]): string[] {
  const isFolded = ({ method }: TracedFrame): boolean =>
    settings.justMyCode && isPlumbingModule(method.module, userCode);
  // A trace with nothing else would say nothing at all.
  const kept = frames.every(isFolded) ? frames[0] : undefined;
  return frames.flatMap((frame, index) => {
    const { method, statement } = frame;
    const written = writtenMethod(target.types, method);
    if (isFolded(frame) && frame !== kept) {
      const caller = frames[index + 1];
      if (!caller) return '   [External Code]';
      return isFolded(caller) ? [] : `   [External Code] ${methodName(written, 'bare')}`;
    }
    const range = method.module.pdb && statement && sources.rangeOf(method.module, statement);
    const signature = methodSignature(written, 'short');
    const name = signature.length > longestSignature ? `${methodName(written, 'bare')}(…)` : signature;
    return `   at ${name}${range ? ` in ${range.path}:line ${range.line}` : ''}`;
  });
}

/** In the layout of .NET's own, which editors turn into links. `thrower` is the thread that is throwing it now. */
export function stackTraceOf(parts: ModuleParts, exception: Exception, thrower?: Thread): string {
  const { target } = parts;
  const recorded = (
    attempt(() => {
      using object = target.process.objectAt(exception.value.objectAddress);
      return recordedFrames(object, mostFrames + 1);
    }) ?? []
  ).flatMap((frame) => resolved(target, frame));
  const frames = [...recorded, ...(thrower ? framesAhead(thrower, recorded) : [])];
  const lines = linesOf(
    parts,
    frames.slice(0, mostFrames).filter(({ method }) => !isHidden(method)),
  );
  const remote = exception.text('_remoteStackTraceString')?.trimEnd();
  return [...(remote ? [remote] : []), ...lines, ...(frames.length > mostFrames ? ['   ...'] : [])].join('\n');
}
