// On Windows the framework asks the system's National Language Support for the user's locale and regional settings, and
// for all culture data where it has no ICU. As with ICU, the calls are made in the debugger's process.
import { callsNativeCode } from '../../../errors/interpreter';
import type { NativeArgument } from '../../../platform/addon';
import type { NativeLibrary } from '../../../platform/native-library';
import type { Target } from '../../../target/target';
import type { Slot } from '../slots';
import type { Call, Intrinsic, Intrinsics } from './call';
import { terminated } from './globalization';

const allCalendars = -1;

const opened = new WeakMap<Target, NativeLibrary | undefined>();

function nlsFor({ machine: { target }, routine }: Call): NativeLibrary {
  if (!opened.has(target)) opened.set(target, target.host.openNls());
  const nls = opened.get(target);
  if (!nls) throw callsNativeCode(routine.name);
  return nls;
}

const nameOf = (call: Call): string => call.routine.method.definition.name;

/** Null stands for the user's own. */
const localeIn = (call: Call, index: number): NativeArgument =>
  call.address(index) === 0 ? 0 : terminated(call.text(index));

/** Lends a buffer for the one at `index`, whose length follows it. The function gives the count of what it has written. */
function filling(
  call: Call,
  index: number,
  args: (buffer: NativeArgument, length: number) => NativeArgument[],
): number {
  const [address, length] = [call.address(index), Math.max(0, call.number(index + 1))];
  const buffer = Buffer.alloc(address === 0 ? 0 : 2 * length);
  const count = nlsFor(call).call(nameOf(call), ...args(address === 0 ? 0 : buffer, length));
  if (count > 0 && buffer.length > 0) call.machine.heap.write(address, buffer.subarray(0, 2 * count));
  return count;
}

/** The last parameter takes a number where no text is asked for. */
const calendarInfo: Intrinsic = (call) => {
  const number = call.address(6) === 0 ? undefined : Buffer.alloc(4);
  const count = filling(call, 4, (...text) => [
    localeIn(call, 0),
    call.number(1),
    0,
    call.number(3),
    ...text,
    number ?? 0,
  ]);
  if (number) call.machine.heap.write(call.address(6), number);
  return count;
};

const preferredLanguages: Intrinsic = (call) => {
  const { heap } = call.machine;
  const [count, length] = [Buffer.alloc(4), Buffer.from(heap.read(call.address(3), 4))];
  const names = call.address(2) === 0 ? undefined : Buffer.alloc(2 * length.readUInt32LE());
  const result = nlsFor(call).call(nameOf(call), call.number(0), count, names ?? 0, length);
  heap.write(call.address(1), count);
  if (names) heap.write(call.address(2), names);
  heap.write(call.address(3), length);
  return result;
};

/** The callback is the first argument. It takes each text, then what `more` gives, and then the call's last argument. */
function enumerate(call: Call, args: NativeArgument[], more: (text: string) => Slot[] = () => []): boolean {
  const { machine } = call;
  const { result, texts } = nlsFor(call).collect(nameOf(call), ...args, 0);
  const callback = machine.delegates.routineAt(call.address(0));
  for (const text of texts)
    machine.heap.lend(terminated(text), (at) => machine.call(callback, [BigInt(at), ...more(text), call.slot(-1)]));
  return result !== 0;
}

/** Of all calendars the framework asks only for the ids, which then are the texts. */
const enumerateCalendar: Intrinsic = (call) => {
  const calendar = call.number(2) | 0;
  const args = [localeIn(call, 1), calendar, 0, call.number(4)];
  return enumerate(call, args, (text) => [calendar === allCalendars ? Number(text) : calendar, 0n]);
};

export const nls: Intrinsics = {
  'Interop+Kernel32': {
    GetLocaleInfoEx: (call) => filling(call, 2, (...text) => [localeIn(call, 0), call.number(1), ...text]),
    ResolveLocaleName: (call) => filling(call, 1, (...text) => [localeIn(call, 0), ...text]),
    LCIDToLocaleName: (call) => filling(call, 1, (...text) => [call.number(0), ...text, call.number(3)]),
    LocaleNameToLCID: (call) => nlsFor(call).call(nameOf(call), localeIn(call, 0), call.number(1)),
    GetUserGeoID: (call) => nlsFor(call).call(nameOf(call), call.number(0)),
    GetGeoInfo: (call) => filling(call, 2, (...text) => [call.number(0), call.number(1), ...text, call.number(4)]),
    GetCalendarInfoEx: calendarInfo,
    GetUserPreferredUILanguages: preferredLanguages,
    EnumTimeFormatsEx: (call) => enumerate(call, [localeIn(call, 1), call.number(2)]),
    EnumCalendarInfoExEx: enumerateCalendar,
  },
};
