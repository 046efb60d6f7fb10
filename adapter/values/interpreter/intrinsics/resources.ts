// Strings from `.resources` files. The framework reads them through streams over native memory.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { dependsOn, needsRuntime } from '../../../errors/interpreter';
import type { Address } from '../../../target/memory';
import type { Module } from '../../../target/module';
import { namedPart } from '../../../target/types/type';
import type { Block } from '../../blocks';
import { resolveMethod } from '../../../target/types/members';
import type { Token } from '../../../metadata/tokens';
import type { Machine } from '../machine';
import { asAddress } from '../slots';
import { type Call, doNothing, type Intrinsic, type Intrinsics } from './call';

const managerName = 'System.Resources.ResourceManager';
const modulesByStandIn = new WeakMap<Block, Module>();

/** Whether the result of the running call goes straight into a new `ResourceManager`. */
function feedsManager({ current, types }: Machine): boolean {
  if (!current) return false;
  const { method } = current.routine;
  const next = current.code.instructions[current.next];
  const user = next?.name === 'newobj' ? resolveMethod(types, next.operand as Token, method) : method;
  return user.owner.fullName === managerName;
}

/** An assembly's object cannot be found, so there is a stand-in for the one use that needs nothing of it. */
const assembly: Intrinsic = (call) => {
  const { objects, overlay, types } = call.machine;
  const module = namedPart(call.type(0))?.module;
  if (!module || !feedsManager(call.machine)) return call.interpret();
  const standIn = objects.create(types.core('System.Reflection.RuntimeAssembly'));
  modulesByStandIn.set(overlay.blocks.at(standIn), module);
  return BigInt(standIn);
};

function moduleOf({ objects, overlay, target }: Machine, manager: Address, file: string): Module | undefined {
  const main = objects.field(manager, 'MainAssembly');
  if (overlay.owns(main)) return modulesByStandIn.get(overlay.blocks.at(main));
  const [module, other] = main === 0 ? [] : [...target.modules].filter(({ manifest }) => manifest.embeds(file));
  return other ? undefined : module;
}

function isTranslated({ path: file, assemblyName }: Module): boolean {
  if (!file || !existsSync(file)) return true;
  const folder = path.dirname(file);
  return readdirSync(folder).some((culture) => existsSync(path.join(folder, culture, `${assemblyName}.resources.dll`)));
}

function isInvariant({ machine, args }: Call): boolean {
  const cultureInfo = machine.types.core('System.Globalization.CultureInfo');
  const culture = args[2] || machine.evaluate(machine.routine(cultureInfo, 'get_CurrentUICulture', 0), []);
  return machine.objects.text(machine.objects.field(asAddress(culture), '_name')) === '';
}

const getString: Intrinsic = (call) => {
  const { machine } = call;
  const manager = call.address(0);
  const isPlain = call.typeOf(0) === machine.types.core(managerName) && call.address(1) !== 0;
  const file = isPlain ? `${machine.objects.text(machine.objects.field(manager, 'BaseNameField'))}.resources` : '';
  const module = isPlain ? moduleOf(machine, manager, file) : undefined;
  const text = module?.manifest.strings(file).get(call.text(1));
  if (!module || text === undefined) return call.interpret();
  if (isTranslated(module) && !isInvariant(call)) throw dependsOn('a translation that the program would load');
  return call.string(text);
};

/** The core library has its messages in one language only. */
const coreString: Intrinsic = (call) => {
  const { module, owner } = call.routine.method;
  const text = owner.isCore
    ? module.manifest.strings(`${module.assemblyName}.Strings.resources`).get(call.text(0))
    : undefined;
  return text === undefined ? call.interpret() : call.string(text);
};

const otherResource: Intrinsic = () => {
  throw needsRuntime('reading a resource');
};

export const resources: Intrinsics = {
  'System.SR': { GetResourceString: coreString },
  'System.RuntimeType': { get_Assembly: assembly },
  [managerName]: {
    CommonAssemblyInit: doNothing,
    GetString: getString,
    GetFirstResourceSet: otherResource,
    GetResourceSet: otherResource,
    InternalGetResourceSet: otherResource,
  },
};
