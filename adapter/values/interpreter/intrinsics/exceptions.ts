import { needsRuntime } from '../../../errors/interpreter';
import { typeName } from '../../../target/types/names';
import { stackTraceText, type TracedCall, tracedCalls } from '../stack-trace-text';
import { type Call, doNothing, type Intrinsic, type Intrinsics } from './call';

/** The runtime makes one exception of each of these types at its start. */
const isPreallocated: Intrinsic = (call) =>
  /^System\.(OutOfMemory|StackOverflow|ExecutionEngine)Exception$/.test(typeName(call.typeOf(0))) && call.interpret();

function traceOf(call: Call): TracedCall[] {
  const { objects, overlay, target } = call.machine;
  const exception = call.address(0);
  if (overlay.owns(exception) || objects.field(exception, '_stackTrace') === exception) {
    throw needsRuntime('the stack trace of an exception that the program has not thrown');
  }
  return tracedCalls(target, exception);
}

const source: Intrinsic = (call) => {
  const field = (name: string): number => call.machine.objects.field(call.address(0), name);
  const [thrower] = field('_source') === 0 && field('_stackTrace') !== 0 ? traceOf(call) : [];
  return thrower ? call.string(thrower.method.module.metadata.assembly?.name) : call.interpret();
};

export const exceptions: Intrinsics = {
  'System.Exception': {
    IsImmutableAgileException: isPreallocated,
    GetStackTrace: (call) => call.string(stackTraceText(call.machine.target, traceOf(call))),
    get_Source: source,
    // They carry the stack trace over to a throw, after which it is unknown anyway.
    CaptureDispatchState: ({ machine, routine }) => machine.storageOf(routine.method.returnType).zero,
    RestoreDispatchState: doNothing,
  },
};
