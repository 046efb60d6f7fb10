// What the framework asks the system once, when it is first needed, and what is known of the answers.
import { environmentOf } from '../../../cordebug/linux/process-environment';
import { callsNativeCode, dependsOn } from '../../../errors/interpreter';
import { word } from '../storage';
import { type Call, doNothing, type Intrinsic, type Intrinsics } from './call';

function variable({ machine, routine }: Call, name: string): string | undefined {
  const variables = environmentOf(machine.target.pid);
  if (!variables) throw callsNativeCode(routine.name);
  return variables.get(name);
}

const getEnv: Intrinsic = (call) => {
  const value = variable(call, call.text(0));
  if (value === undefined) return 0n;
  const bytes = Buffer.from(`${value}\0`);
  const address = call.machine.heap.allocate(bytes.length);
  call.machine.heap.write(address, bytes);
  return BigInt(address);
};

/** The C locale means the invariant culture. The data of any other come from ICU. */
const defaultLocaleName: Intrinsic = (call) => {
  const locale = variable(call, 'LC_ALL') ?? variable(call, 'LC_MESSAGES') ?? variable(call, 'LANG') ?? 'C';
  if (!/^(C|POSIX)(\.|$)/.test(locale)) throw dependsOn('culture data that the program has not loaded yet');
  call.machine.heap.store(word, call.address(0), call.string(''));
  return true;
};

function unknowable(what: string): Intrinsic {
  return () => {
    throw dependsOn(what);
  };
}

const clock = unknowable('the time');

export const environment: Intrinsics = {
  'Interop+Sys': {
    GetEnv: getEnv,
    GetTimestamp: clock,
    GetSystemTimeAsTicks: clock,
    GetNonCryptographicallySecureRandomBytes: unknowable('random numbers'),
    GetCryptographicallySecureRandomBytes: unknowable('random numbers'),
  },
  'System.Environment': { get_TickCount: clock, get_TickCount64: clock },
  // A program that cannot load ICU ends there.
  'System.Globalization.GlobalizationMode': { LoadICU: () => 1 },
  'System.Globalization.CultureData': { GetDefaultLocaleName: defaultLocaleName },
  // A source that nobody listens to, as no listener could be told.
  'System.Diagnostics.Tracing.EventSource': { '.ctor': doNothing },
  'System.Diagnostics.Debugger': { get_IsAttached: () => true },
};
