// What the framework asks of the system, and what is known of the answers.
import { callsNativeCode, dependsOn } from '../../../errors/interpreter';
import { isPrepared } from '../../../target/statics';
import { doNothing, type Intrinsic, type Intrinsics } from './call';

/** The runtime keeps its own copy of the variables, which is that of the start until the program sets one. */
const variable: Intrinsic = (call) => {
  const { module, owner } = call.routine.method;
  const { overlay, target } = call.machine;
  const variables = overlay.blocks.once('environment', () => {
    const setters = owner.definition.methods.filter(({ name }) => name.startsWith('SetEnvironmentVariable'));
    return setters.some(({ token }) => isPrepared(module, token)) ? undefined : target.host.environment();
  });
  if (!variables) throw callsNativeCode(call.routine.name);
  return call.string(variables.get(call.text(0)));
};

function unknowable(what: string): Intrinsic {
  return () => {
    throw dependsOn(what);
  };
}

const clock = unknowable('the time');
const randomness = unknowable('random numbers');

/** A generator that interpreted code makes gets no seed, which matters only once a number is drawn. */
const draw: Intrinsic = (call) => (call.machine.overlay.owns(call.address(0)) ? randomness(call) : call.interpret());

export const environment: Intrinsics = {
  'Interop+Sys': {
    // So that the reason names the call that follows.
    SetErrNo: doNothing,
    GetTimestamp: clock,
    GetSystemTimeAsTicks: clock,
    GetNonCryptographicallySecureRandomBytes: randomness,
    GetCryptographicallySecureRandomBytes: randomness,
  },
  'Interop+Kernel32': { QueryPerformanceCounter: clock },
  'Interop+BCrypt': { BCryptGenRandom: randomness },
  'System.DateTime': { get_UtcNow: clock },
  'System.Random+XoshiroImpl': { '.ctor': doNothing, NextUInt32: draw, NextUInt64: draw, NextBytes: draw },
  'System.Environment': {
    GetEnvironmentVariableCore: variable,
    GetEnvironmentVariableCore_NoArrayPool: variable,
    get_TickCount: clock,
    get_TickCount64: clock,
  },
  'System.Threading.Tasks.Task': { NewId: unknowable('an id that the program has not given out yet') },
  // The source gets no listeners, as interpreted code could not notify them.
  'System.Diagnostics.Tracing.EventSource': { '.ctor': doNothing },
  'System.Diagnostics.Debugger': { get_IsAttached: () => true },
};
