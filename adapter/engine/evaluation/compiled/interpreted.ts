// Does in the interpreter what adapter/roslyn/Resident/Mailbox.cs does in the program.
import { attempt } from '../../../errors/failure';
import { Thrown, unknownCode } from '../../../errors/interpreter';
import type { Compiled } from '../../../expressions/roslyn/compiler';
import { type Address, offsetAddress, pointerSize } from '../../../target/memory';
import type { Module } from '../../../target/module';
import { holdsReferences } from '../../../target/types/fields';
import type { NamedType, Type } from '../../../target/types/type';
import type { Effect } from '../../../values/interpreter/effects';
import { addressOf, interpret, requireLikeProgram } from '../../../values/interpreter/interpreter';
import type { Machine } from '../../../values/interpreter/machine';
import { asAddress } from '../../../values/interpreter/slots';
import type { Value } from '../../../values/value';
import { callingThread, type FuncEvalContext } from '../../func-eval/context';
import { Effort, type Extent } from '../effort';
import { contentsOf, isProgramsOwn, isString, resultName } from './holders';
import type { Images } from './images';
import { frameTypeArguments } from './type-arguments';

export interface Interpretation {
  /** What holds the result, if there is one, and each variable that was declared. Or else what the code threw. */
  readonly holders: Value | Thrown;
  readonly effect: Effect;
}

interface Code {
  readonly frameType: NamedType;
  readonly resident: Module;
}

function typeIn({ types }: Pick<Machine, 'types'>, module: Module, name: string, args?: readonly Type[]): NamedType {
  const definition = [...module.metadata.typeDefs()].find((each) => each.name.replace(/`\d+$/, '') === name);
  if (!definition) throw unknownCode(`${module.assemblyName}.${name}`);
  return types.named(module, definition, args);
}

/** Nothing moves while the interpreter runs, so each variable is lent by its address, or by that of a copy. */
function run(machine: Machine, { frameType, resident }: Code, variables: readonly Value[]): Address {
  const { objects } = machine;
  const variableType = typeIn(machine, resident, 'Variable');
  const lent = variables.map((value) => {
    const { location } = value.place;
    const variable = objects.create(variableType);
    objects.setField(variable, 'lent', 'address' in location ? location.address : addressOf(machine, value));
    return BigInt(variable);
  });
  const resultsType = typeIn(machine, resident, 'Results');
  const results = machine.construct(machine.routine(resultsType, '.ctor', 0), []);
  const frame = machine.construct(machine.routine(frameType, '.ctor', 0), []);
  const entry = machine.routine(typeIn(machine, resident, 'IEvaluation'), 'Run', 2);
  machine.callVirtual(entry, [frame, BigInt(objects.vectorOf(variableType, lent)), results]);
  return asAddress(machine.evaluate(machine.routine(resultsType, 'ToArray', 0), [results]));
}

function requireRealResults(machine: Machine, holders: Address, { result, declarations }: Compiled): void {
  const { overlay, objects, heap } = machine;
  const names = [...(result ? [resultName] : []), ...declarations.map(({ name }) => name)];
  for (const [index, name] of names.entries()) {
    const holder = heap.loadAddress(offsetAddress(objects.elements(holders), index * pointerSize));
    const value = contentsOf(overlay.reference(objects.typeOf(holder), holder), name, undefined);
    requireLikeProgram(machine, value.type, machine.storageOf(value.type).read(value.bytes(), 0));
  }
}

/** A number or a text is all that is left of a query's many objects, so those are let go. Gives the holders anew. */
function withoutGarbage(machine: Machine, holders: Address): Address {
  const { objects, heap, overlay, types } = machine;
  const holder = objects.length(holders) === 1 ? heap.loadAddress(objects.elements(holders)) : undefined;
  const type = holder ? objects.typeOf(holder) : undefined;
  if (!holder || type?.kind !== 'array') return holders;
  const value = overlay.reference(type, holder).element(0);
  const text = isString(value) && overlay.owns(value.objectAddress) ? value.text() : undefined;
  if (text === undefined && (holdsReferences(value.type) || !isProgramsOwn(value, overlay))) return holders;
  const slot = machine.storageOf(value.type).read(value.bytes(), 0);
  heap.releaseAll();
  overlay.startFrom([]);
  const copy = objects.vectorOf(value.type, [text === undefined ? slot : BigInt(objects.string(text))]);
  return objects.vectorOf(types.primitive('object'), [BigInt(copy)]);
}

/** `before` is a value of the overlay whose writes the code is to see. With it, the code's own writes are kept too. */
export function interpretCompiled(
  compiled: Compiled,
  images: Images,
  context: FuncEvalContext,
  { extent, before }: { extent: Extent; before: Value | undefined },
): Interpretation {
  const { scope } = context;
  const { overlay, target, position } = scope;
  const module = images.moduleOf(compiled, context);
  const code: Code = {
    frameType: typeIn(target, module, '__Frame', frameTypeArguments(compiled, scope)),
    resident: images.residentOf(target, compiled),
  };
  // A call that is suspended has no thread, and a func-eval would run on the one that has stopped.
  const frame = position.frame ?? attempt(() => callingThread(context).top);
  using effort = new Effort(context, extent);
  let effect: Effect = 'none';
  try {
    const holders = interpret(overlay, frame, effort, {
      operands: before ? [...compiled.variables, before] : compiled.variables,
      resultType: target.types.array(target.types.primitive('object')),
      isChecked: true,
      run(machine) {
        const effects = machine.followEffects();
        let array: Address;
        try {
          array = run(machine, code, compiled.variables);
        } finally {
          effect = effects.overall;
        }
        requireRealResults(machine, array, compiled);
        return BigInt(before ? array : withoutGarbage(machine, array));
      },
    });
    return { holders, effect };
  } catch (error) {
    if (error instanceof Thrown) return { holders: error, effect };
    throw error;
  }
}
