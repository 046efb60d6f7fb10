// Culture data and rules come from ICU, a piece at a time as they are first needed. The calls for them are made in the
// debugger's process, on copies of their arguments.
import path from 'node:path';
import { callsNativeCode, dependsOn } from '../../../errors/interpreter';
import type { NativeArgument } from '../../../platform/addon';
import type { Icu } from '../../../platform/icu';
import { type Address, addressIn, ObjectLayout } from '../../../target/memory';
import type { Target } from '../../../target/target';
import type { Type } from '../../../target/types/type';
import { fieldIn } from '../../value';
import { setUp } from '../set-ups';
import { asAddress, asInt, asLong, asStruct, type Slot } from '../slots';
import { word } from '../storage';
import type { Call, Intrinsic, Intrinsics } from './call';

const casingPageBytes = 256 * 2;
const longestLocaleName = 157;

const opened = new WeakMap<Target, Icu | undefined>();

function icuFor({ machine: { target }, routine }: Call): Icu {
  const core = target.profile.assumes('icu') ? target.modules.core.path : undefined;
  if (!opened.has(target)) opened.set(target, core ? target.host.openIcu(path.dirname(core)) : undefined);
  const icu = opened.get(target);
  if (!icu) throw callsNativeCode(routine.name);
  return icu;
}

export const terminated = (text: string): Buffer => Buffer.from(`${text}\0`, 'utf16le');

/** The program's handle means nothing here, so the `CompareInfo` that makes the call is asked for its locale. */
function collatorOf(call: Call): bigint {
  const { current, objects } = call.machine;
  const isCompareInfo = current?.routine.method.owner.fullName === 'System.Globalization.CompareInfo';
  const locale = isCompareInfo ? objects.text(objects.field(asAddress(current.load(0, word)), '_sortName')) : '_';
  // ICU has another spelling for a name that asks for a sort order.
  const handle = /_|-[ut]-/.test(locale) ? 0n : icuFor(call).collator(locale);
  if (handle === 0n) throw callsNativeCode(call.routine.name);
  return handle;
}

function pointerIn(call: Call, index: number, type: Type): { item: Type | undefined; address: Address } | undefined {
  if (type.kind === 'array') return { item: type.element, address: call.address(index) };
  if ('target' in type) return { item: type.target, address: call.address(index) };
  if (type.kind !== 'named' || !/^System\.(ReadOnly)?Span`1$/.test(type.fullName)) return undefined;
  const offset = call.machine.target.layouts.offsetOf(fieldIn(type, '_reference'));
  return { item: type.args[0], address: addressIn(asStruct(call.slot(index)), offset) };
}

/** The memory that an argument points at. The parameter after a buffer is its length. */
function referentOf(call: Call, index: number, type: Type): { address: Address; size: number } | undefined {
  const { item, address } = pointerIn(call, index, type) ?? {};
  if (!item || !address) return undefined;
  const { size } = call.machine.storageOf(item);
  if (size > 2) return { address, size };
  return {
    address: (address + (type.kind === 'array' ? ObjectLayout.elements : 0)) as Address,
    size: index + 1 < call.args.length ? size * Math.max(0, call.number(index + 1)) : casingPageBytes,
  };
}

function lookUp(call: Call): Slot | boolean | undefined {
  const { heap } = call.machine;
  const { definition, parameterTypes, returnType } = call.routine.method;
  const copies: { address: Address; bytes: Buffer }[] = [];
  const args = parameterTypes.map((type, index): NativeArgument => {
    const primitive = type.kind === 'named' ? type.primitive : undefined;
    if (primitive === 'nint') return collatorOf(call);
    if (primitive === 'string' && call.address(index) !== 0) return terminated(call.text(index));
    const referent = referentOf(call, index, type);
    if (!referent) return asLong(call.slot(index));
    const bytes = Buffer.from(heap.read(referent.address, referent.size));
    copies.push({ address: referent.address, bytes });
    return bytes;
  });
  const result = icuFor(call).call(definition.name, ...args);
  for (const { address, bytes } of copies) {
    if (!bytes.equals(heap.read(address, bytes.length))) heap.write(address, bytes);
  }
  const kind = returnType.kind === 'named' ? returnType.primitive : undefined;
  return kind === 'void' ? undefined : kind === 'bool' ? result !== 0 : result;
}

/** For a locale that it has no data of, ICU falls back on that of the process. */
function knownLocale(call: Call, index: number): Buffer {
  const locale = terminated(call.text(index));
  if (call.text(index) === '' || icuFor(call).call('IsPredefinedLocale', locale) !== 0) return locale;
  throw dependsOn('a culture that ICU does not know');
}

const ofLocale: Intrinsic = (call) => {
  knownLocale(call, 0);
  return lookUp(call);
};

const enumerateCalendar: Intrinsic = (call) => {
  const { machine } = call;
  const details = [knownLocale(call, 1), call.number(2), call.number(3)];
  const { result, texts } = icuFor(call).collect(call.routine.method.definition.name, ...details);
  const callback = machine.delegates.routineAt(call.address(0));
  for (const text of texts)
    machine.heap.lend(terminated(text), (at) => machine.call(callback, [BigInt(at), call.slot(4)]));
  return result !== 0;
};

/** ICU would answer for this process. The C locale means the invariant culture. */
const defaultLocaleName: Intrinsic = (call) => {
  const variables = call.machine.target.host.environment();
  const locale = variables && (variables.get('LC_ALL') ?? variables.get('LC_MESSAGES') ?? variables.get('LANG') ?? 'C');
  const name = /^(C|POSIX|[a-z]{2,3}_[A-Z]{2})(\.[\w-]+)?$/.exec(locale ?? '')?.[1];
  if (!name) throw dependsOn('the locale of the program');
  const found = Buffer.alloc(longestLocaleName * 2);
  if (name.includes('_')) icuFor(call).call('GetLocaleName', terminated(name), found, longestLocaleName);
  call.machine.heap.write(call.address(0), found.subarray(0, call.number(1) * 2));
  return true;
};

/** The names and patterns of a calendar take hundreds of calls to gather. */
const calendarData: Intrinsic = (call) => {
  if (call.args.length === 1) return call.interpret();
  const { machine, routine } = call;
  const { owner } = routine.method;
  const [locale, choices] = [call.text(1), call.args.slice(2).map(asInt)];
  const made = setUp(machine, `calendar ${locale} ${choices.join()}`, (worker) => {
    const data = BigInt(worker.objects.create(owner));
    worker.interpret(routine, [data, BigInt(worker.objects.string(locale)), ...choices]);
    return data;
  });
  return machine.heap.copy(call.address(0), asAddress(made ?? 0), machine.target.layouts.objectSize(owner));
};

const sortHandle: Intrinsic = (call) => {
  call.machine.heap.store(word, call.address(1), BigInt(call.machine.heap.allocate(0)));
  return 0;
};

const all = (intrinsic: Intrinsic, names: string[]): Intrinsics[string] =>
  Object.fromEntries(names.map((name) => [name, intrinsic]));

export const globalization: Intrinsics = {
  'Interop+Globalization': {
    ...all(ofLocale, ['GetLocaleInfoString', 'GetLocaleInfoInt', 'GetLocaleInfoGroupingSizes', 'GetLocaleTimeFormat']),
    ...all(ofLocale, ['GetCalendars', 'GetCalendarInfo', 'GetTimeZoneDisplayName']),
    ...all(lookUp, ['GetLocaleName', 'IsPredefinedLocale', 'GetLatestJapaneseEra', 'GetJapaneseEraStartDate']),
    ...all(lookUp, ['ChangeCase', 'ChangeCaseInvariant', 'ChangeCaseTurkish', 'InitOrdinalCasingPage']),
    ...all(lookUp, [
      'CompareString',
      'IndexOf',
      'LastIndexOf',
      'StartsWith',
      'EndsWith',
      'GetSortKey',
      'GetSortVersion',
    ]),
    ...all(lookUp, ['ToAscii', 'ToUnicode', 'IsNormalized', 'NormalizeString', 'GetICUVersion', 'IanaIdToWindowsId']),
    EnumCalendarInfo: enumerateCalendar,
    GetDefaultLocaleName: defaultLocaleName,
    GetSortHandle: sortHandle,
    // Only Windows calls this, where a program goes on without ICU.
    LoadICU: (call) => Boolean(icuFor(call)),
  },
  'System.Globalization.CalendarData': { '.ctor': calendarData },
  // A program that cannot load ICU ends there.
  'System.Globalization.GlobalizationMode': { LoadICU: () => 1 },
};
