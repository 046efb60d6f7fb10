import { cannotCopy } from '../../../errors/calls';
import { attempt } from '../../../errors/failure';
import { residentMissing } from '../../../errors/roslyn';
import type { Compiled } from '../../../expressions/roslyn/compiler';
import { type Address, ObjectLayout } from '../../../target/memory';
import { residentAssembly } from '../../../target/module';
import { findMethod } from '../../../target/types/members';
import { typeName } from '../../../target/types/names';
import { isReferenceType, type NamedType, type Type } from '../../../target/types/type';
import type { Invoker } from '../../../values/invoker';
import type { Scope } from '../../../values/scope';
import type { Value } from '../../../values/value';
import { Message, messageSize } from './message';

const leastMailbox = 32 * 1024;

/** In loaded expressions. Few users come to the first sweep, and a program that runs has collections of its own. */
const Sweep = { first: 96, interval: 32 };

function callStatic(funcEval: Invoker, owner: NamedType, name: string, ...args: Value[]): Value {
  const parameters = args.map(({ type }): Type => type);
  const method = findMethod(owner, name, parameters);
  const result = method && funcEval.invoke(method, undefined, args);
  if (!result) throw residentMissing();
  return result;
}

function byteArray({ overlay, target: { types } }: Scope, contents: Buffer): Value {
  const type = types.array(types.primitive('byte'));
  const bytes = Buffer.concat([Buffer.alloc(ObjectLayout.elements), contents]);
  bytes.writeInt32LE(contents.length, ObjectLayout.length);
  return overlay.reference(type, overlay.allocate(type, bytes));
}

/** Optimized code keeps a value in a register, and a return value is only the debugger's copy. The program gets a box. */
function reachable(variable: Value, { overlay, target }: Scope, funcEval: Invoker): Value {
  const { location, holder } = variable.place;
  const isHeld = 'address' in location && (!holder || holder.isObject || attempt(() => holder.place.address));
  if (isHeld && overlay.owns(location.address)) throw cannotCopy(typeName(variable.type));
  if (isHeld) return variable;
  const helpers = target.types.core('System.Runtime.CompilerServices.RuntimeHelpers');
  if (isReferenceType(variable.type)) {
    if (!overlay.owns(variable.objectAddress)) return overlay.root(variable.type, () => ({ bytes: variable.bytes() }));
    return callStatic(funcEval, helpers, 'GetObjectValue', variable.at(target.types.primitive('object')));
  }
  return callStatic(funcEval, helpers, 'GetObjectValue', overlay.box(variable)).actual;
}

/** The assembly of ours that stays in the program, and loads and runs compiled expressions. */
export class Resident {
  private mailbox: { address: Address; size: number } | undefined;
  /** The expression that the program has ready to run, and the types that it is for. */
  private loaded: string | undefined;
  private sweepAt = Sweep.first;

  /** Has the program unload old expressions. `caller` must let the finalizer thread run. */
  sweepIfDue(scope: Scope, funcEval: Invoker): void {
    const { modules } = scope.target;
    if (modules.hiddenCount < this.sweepAt) return;
    const type = this.mailboxType(scope);
    const sweep = type && findMethod(type, 'Sweep', 0);
    if (sweep) funcEval.invoke(sweep, undefined, []);
    this.sweepAt = Math.max(Sweep.first, modules.hiddenCount + Sweep.interval);
  }

  /** Gives the array that `Mailbox.Run` does. */
  run(compiled: Compiled, scope: Scope, funcEval: Invoker): Value {
    const { overlay, target, position } = scope;
    const type = this.mailboxType(scope) ?? this.load(compiled.resident, scope, funcEval);
    const needed = messageSize(compiled, position.method);
    if (!this.mailbox || this.mailbox.size < needed) {
      const size = Math.max(leastMailbox, 2 * needed);
      this.mailbox = undefined;
      const address = callStatic(funcEval, type, 'Reserve', overlay.scalar(target.types.primitive('int'), size));
      this.mailbox = { address: address.number() as Address, size };
    }
    const variables = compiled.variables.map((variable) => reachable(variable, scope, funcEval));
    using message = new Message(target, this.mailbox.address);
    message.write({ ...compiled, variables }, position.method);
    const { owner, methodArgs } = position.method;
    const wanted = [compiled, owner, ...methodArgs].map(({ id }) => id).join();
    if (this.loaded !== wanted) {
      this.loaded = undefined;
      callStatic(funcEval, type, 'Load');
      this.loaded = wanted;
    }
    return callStatic(funcEval, type, 'Run');
  }

  private mailboxType({ target }: Scope): NamedType | undefined {
    const [module] = target.modules.named(residentAssembly);
    const definition = module?.metadata.findType(residentAssembly, 'Mailbox');
    return module && definition && target.types.named(module, definition);
  }

  private load(image: Buffer, scope: Scope, funcEval: Invoker): NamedType {
    callStatic(funcEval, scope.target.types.core('System.Reflection.Assembly'), 'Load', byteArray(scope, image));
    const type = this.mailboxType(scope);
    if (!type) throw residentMissing();
    return type;
  }
}
