import { dependsOn } from '../../../errors/interpreter';
import type { Method } from '../../../target/types/type';
import { arrays } from './arrays';
import { attributes } from './attributes';
import type { Intrinsic, Intrinsics } from './call';
import { comparers } from './comparers';
import { enums } from './enums';
import { environment } from './environment';
import { exceptions } from './exceptions';
import { globalization } from './globalization';
import { hashCodes } from './hash-codes';
import { math } from './math';
import { members } from './members';
import { memory } from './memory';
import { methods } from './methods';
import { nls } from './nls';
import { objects } from './objects';
import { reflection } from './reflection';
import { resources } from './resources';
import { runtimeAsync, runtimeAsyncIntrinsic } from './runtime-async';
import { searches, searchValuesMethods } from './searches';
import { shortcuts } from './shortcuts';
import { sorting } from './sorting';
import { strings } from './strings';
import { threading } from './threading';

const tables: Intrinsics[] = [
  arrays,
  attributes,
  comparers,
  enums,
  environment,
  exceptions,
  globalization,
  hashCodes,
  math,
  members,
  memory,
  methods,
  nls,
  objects,
  reflection,
  resources,
  runtimeAsync,
  searches,
  shortcuts,
  sorting,
  strings,
  threading,
];

const byType = new Map<string, Intrinsics[string]>();
for (const [type, ofType] of tables.flatMap((table) => Object.entries(table))) {
  byType.set(type, { ...byType.get(type), ...ofType });
}

/** The runtime supplies the methods of every delegate type. */
const delegateMethods: Intrinsics[string] = {
  '.ctor': (call) => call.machine.delegates.bind(call.address(0), call.address(1), call.address(2)),
  Invoke: (call) => call.machine.delegates.invoke(call.args),
};

const isHardwareQuery = ({ owner, definition }: Method): boolean =>
  definition.name === 'get_IsHardwareAccelerated' ||
  (definition.name === 'get_IsSupported' &&
    owner.args.length === 0 &&
    owner.fullName.startsWith('System.Runtime.Intrinsics.'));

/** The framework gives the same results without vector instructions. Other code might not. */
const hardwareQuery: Intrinsic = ({ machine }) => {
  if (!machine.current?.routine.isFramework) throw dependsOn('what the processor supports');
  return false;
};

export function intrinsicFor(method: Method, isFramework: boolean): Intrinsic | undefined {
  const { owner, definition } = method;
  const among = (table: Intrinsics[string] | undefined): Intrinsic | undefined =>
    table && Object.hasOwn(table, definition.name) ? table[definition.name] : undefined;
  if (definition.isRuntimeAsync) return runtimeAsyncIntrinsic(method);
  if (owner.base?.fullName === 'System.MulticastDelegate') return among(delegateMethods);
  if (owner.base?.fullName === 'System.Buffers.SearchValues`1') return among(searchValuesMethods);
  if (owner.isCore && isHardwareQuery(method)) return hardwareQuery;
  return isFramework ? among(byType.get(owner.fullName)) : undefined;
}
