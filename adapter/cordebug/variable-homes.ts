// Where compiled code keeps its variables, as the JIT recorded it. ICorDebugVariableHome can describe only one integer
// register or a place on the stack, and takes a floating-point register for an index into its table of the integer
// ones. So the record is read from inside that object.
import { attempt } from '../errors/failure';
import { platform } from '../platform';
import type { Register, StackBase } from '../platform/processor';
import type { RuntimeProfile } from '../runtime/profile';
import { homeFields, HomeKind as Kind, HomeRecord } from '../runtime/structures';
import type { CorCode } from './code';
import { type Com, disposableList, interfaceId } from './com';

const code4 = interfaceId('18221fa4-20cb-40fa-b19d-9f91c4fa8c14');
const Code4Slot = { variableHomes: 3 };
const HomeSlot = { argumentIndex: 5, liveRange: 6, locationType: 7, offset: 9 };
const LocationType = { register: 0, registerRelative: 1 };
const mostRegisters = 64;

export type Storage =
  /** Each holds eight bytes of the value, or one vector register holds all of it. */
  { kind: 'registers'; registers: Register[] } | { kind: 'stack'; base: StackBase; offset: number };

export interface VariableHome {
  /** The arguments count from 0, and the locals follow them. What the JIT adds, such as a call's result, is negative. */
  variable: number;
  /** Native offsets. The end is not part of the range. */
  start: number;
  end: number;
  /** Nothing for a kind that we cannot read. */
  storage: Storage | undefined;
}

type Home = Record<'start' | 'end' | 'variable' | 'kind' | 'first' | 'second', number>;

export function variableHomes(code: CorCode, profile: RuntimeProfile): VariableHome[] {
  if (!profile.assumes('variableHomes')) return [];
  using described = code.com.as(code4);
  using objects = disposableList(described.objects(Code4Slot.variableHomes));
  const fields = profile.pick(homeFields);
  const homes = objects.map((object) => {
    const record = platform.ownProcess.probeMemory(object.pointer + HomeRecord.inObject, HomeRecord.size);
    const at = (offset: number): number => record.readInt32LE(offset);
    const range = { start: at(HomeRecord.start) >>> 0, end: at(HomeRecord.end) >>> 0 };
    const place = { kind: at(HomeRecord.kind), first: at(fields.first), second: at(fields.second) };
    const home = { ...range, ...place, variable: at(fields.variable) };
    if (!agrees(home, object)) profile.refute('variableHomes');
    return { ...range, variable: home.variable, storage: storageOf(home, profile) };
  });
  return profile.assumes('variableHomes') ? homes : [];
}

/** Whether the record agrees with all that the object's documented methods tell. */
function agrees({ start, end, variable, kind, first, second }: Home, object: Com): boolean {
  const statedStart = new Uint32Array(1);
  if (object.number(HomeSlot.liveRange, statedStart) !== end || statedStart[0] !== start) return false;
  // It fails for a local.
  const argument = attempt(() => object.number(HomeSlot.argumentIndex) | 0);
  if (argument !== undefined && argument !== variable) return false;
  switch (object.number(HomeSlot.locationType)) {
    case LocationType.register:
      return kind === Kind.floatRegister || (kind === Kind.register && first >= 0 && first < mostRegisters);
    case LocationType.registerRelative:
      return kind === Kind.stack && (object.number(HomeSlot.offset) | 0) === second;
    default:
      return kind !== Kind.register && kind !== Kind.stack;
  }
}

function storageOf({ kind, first, second }: Home, profile: RuntimeProfile): Storage | undefined {
  const { processor } = platform;
  const base = kind === Kind.stack ? processor.jitStackBase(first, profile) : undefined;
  // The frame pointer has the same number in every version.
  if (base !== 'frame' && !profile.assumes('jitConventions')) return undefined;
  const register = (number: number): Register => processor.jitRegister(number, profile);
  switch (kind) {
    case Kind.register:
      return { kind: 'registers', registers: [register(first)] };
    case Kind.floatRegister:
      return register(first).bank === 'vector' ? { kind: 'registers', registers: [register(first)] } : undefined;
    case Kind.twoRegisters:
      return { kind: 'registers', registers: [register(first), register(second)] };
    case Kind.stack:
      return base && { kind: 'stack', base, offset: second };
    default:
      return undefined;
  }
}
