import { addon, type ReceivedCall, type Receiver } from '../platform/addon';
import { CorBreakpoint } from './code';
import { Com, interfaceId } from './com';
import { CorFrame } from './frame';
import { CorModule } from './module';
import { CorStepper, type StepReason, stepReasons } from './stepper';
import { CorStream } from './stream';
import { CorThread } from './thread';

/** CorDebugExceptionCallbackType, which counts from 1. */
const exceptionStages = ['thrown', 'reachedUserCode', 'handlerFound', 'unhandled'] as const;
export type ExceptionStage = (typeof exceptionStages)[number];

/** A managed callback. Each but `processExited` leaves the program synchronized until one `continue`. */
export type Callback =
  | { kind: 'breakpoint' | 'breakpointFailed'; thread: CorThread; breakpoint: CorBreakpoint }
  | { kind: 'stepComplete'; thread: CorThread; stepper: CorStepper; reason: StepReason }
  | { kind: 'exception'; thread: CorThread; frame: CorFrame | undefined; offset: number; stage: ExceptionStage }
  | { kind: 'callComplete'; thread: CorThread; threw: boolean }
  | { kind: 'break' | 'threadStarted' | 'threadExited' | 'remapped'; thread: CorThread }
  | { kind: 'remapOffered'; thread: CorThread; offset: number }
  | { kind: 'moduleLoaded' | 'moduleUnloaded'; module: CorModule }
  | { kind: 'symbolsSupplied'; module: CorModule; stream: CorStream }
  | { kind: 'log'; thread: CorThread; category: string; message: string }
  | { kind: 'debuggerError'; result: number }
  | { kind: 'processStarted' | 'processExited' | 'other' };

/** The arguments of one call, to be taken in their order. */
class Arguments {
  constructor(private readonly values: ReceivedCall['arguments']) {}

  number(): number {
    return Number(this.values.shift());
  }

  text(): string {
    return String(this.values.shift());
  }

  object(): Com {
    return new Com(this.number());
  }

  thread(): CorThread {
    return new CorThread(this.object());
  }

  frame(): CorFrame | undefined {
    const pointer = this.number();
    return pointer === 0 ? undefined : CorFrame.from(new Com(pointer));
  }
}

/** A method's signature, as native/addon/callbacks.cpp describes, and how to read it. */
type Method = [signature: string, read: (args: Arguments) => Callback];

const other: Method = ['', () => ({ kind: 'other' })];
/** On Windows the program gets its Ctrl+C only if the debugger declines it. */
const controlCTrap: Method = ['!', () => ({ kind: 'other' })];
const onThread = (kind: 'break' | 'threadStarted' | 'threadExited' | 'remapped'): Method => [
  '-o',
  (args) => ({ kind, thread: args.thread() }),
];
const onModule = (kind: 'moduleLoaded' | 'moduleUnloaded'): Method => [
  '-o',
  (args) => ({ kind, module: new CorModule(args.object()) }),
];
const onBreakpoint = (kind: 'breakpoint' | 'breakpointFailed'): Method => [
  '-oo',
  (args) => ({ kind, thread: args.thread(), breakpoint: new CorBreakpoint(args.object()) }),
];
const onCallEnd = (threw: boolean): Method => [
  '-o',
  (args) => ({ kind: 'callComplete', thread: args.thread(), threw }),
];

const stepComplete: Method = [
  '-ooi',
  (args) => ({
    kind: 'stepComplete',
    thread: args.thread(),
    stepper: new CorStepper(args.object()),
    reason: stepReasons[args.number()] ?? 'normal',
  }),
];

const exception: Method = [
  '-ooii',
  (args) => ({
    kind: 'exception',
    thread: args.thread(),
    frame: args.frame(),
    offset: args.number(),
    stage: exceptionStages[args.number() - 1] ?? 'thrown',
  }),
];

const symbolsSupplied: Method = [
  '-oo',
  (args) => ({ kind: 'symbolsSupplied', module: new CorModule(args.object()), stream: new CorStream(args.object()) }),
];

const remapOffered: Method = [
  '-o--i',
  (args) => ({ kind: 'remapOffered', thread: args.thread(), offset: args.number() }),
];

const firstSlot = 3;

/** ICorDebugManagedCallback 1 to 4: the last slot of each, and the methods that matter, by slot. */
const interfaces: { id: string; lastSlot: number; methods: Record<number, Method> }[] = [
  {
    id: '3d6f5f60-7538-11d3-8d5b-00104b35e7ef',
    lastSlot: 28,
    // Slot 6 is the old exception callback. It has no frame and no stage, and the new one repeats all that it says.
    methods: {
      3: onBreakpoint('breakpoint'),
      4: stepComplete,
      5: onThread('break'),
      7: onCallEnd(false),
      8: onCallEnd(true),
      9: ['', () => ({ kind: 'processStarted' })],
      10: ['', () => ({ kind: 'processExited' })],
      11: onThread('threadStarted'),
      12: onThread('threadExited'),
      13: onModule('moduleLoaded'),
      14: onModule('moduleUnloaded'),
      17: ['-i', (args) => ({ kind: 'debuggerError', result: args.number() })],
      18: ['-o-ss', (args) => ({ kind: 'log', thread: args.thread(), category: args.text(), message: args.text() })],
      24: controlCTrap,
      26: symbolsSupplied,
      28: onBreakpoint('breakpointFailed'),
    },
  },
  {
    id: '250E5EEA-DB5C-4C76-B6F3-8C46F12E3203',
    lastSlot: 10,
    methods: { 3: remapOffered, 7: exception, 9: onThread('remapped') },
  },
  { id: '264EA0FC-2591-49AA-868E-835E6515323F', lastSlot: 3, methods: {} },
  { id: '322911AE-16A5-49BA-84A3-ED69678138A3', lastSlot: 5, methods: {} },
];

const methodOf = (index: number, method: number): Method => interfaces[index]?.methods[method + firstSlot] ?? other;

export class CallbackQueue {
  private readonly receiver: Receiver;

  /** `wake` is called on this thread after a callback has been queued; it may have been taken by then. */
  constructor(wake: () => void) {
    const described = interfaces.map(({ id, lastSlot }, index) => ({
      id: interfaceId(id),
      signatures: Array.from({ length: lastSlot - firstSlot + 1 }, (_, method) => methodOf(index, method)[0]),
    }));
    this.receiver = addon().createReceiver(described, wake);
  }

  /** The ICorDebugManagedCallback to give to the runtime. */
  get pointer(): number {
    return this.receiver.pointer;
  }

  /** The next callback, waiting up to `patience` milliseconds. The caller must `release` it. */
  take(patience = 0): Callback | undefined {
    const call = this.receiver.take(patience);
    return call && methodOf(call.interface, call.method)[1](new Arguments(call.arguments));
  }

  /** Waits for one without going to sleep. After true it must be taken, as there may be no `wake` for it. */
  poll(patience: number): boolean {
    return this.receiver.poll(patience);
  }
}

export function release(callback: Callback): void {
  if ('thread' in callback) callback.thread[Symbol.dispose]();
  if ('module' in callback) callback.module[Symbol.dispose]();
  if ('breakpoint' in callback) callback.breakpoint[Symbol.dispose]();
  if ('stream' in callback) callback.stream[Symbol.dispose]();
  if ('stepper' in callback) callback.stepper[Symbol.dispose]();
  if ('frame' in callback) callback.frame?.[Symbol.dispose]();
}
