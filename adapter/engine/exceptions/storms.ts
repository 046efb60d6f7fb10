// The runtime reports every exception that passes a marked method, at a cost of milliseconds. Yet an exception can leave
// the user's code only through a method that a library has called. So once a catch has taken many exceptions, those
// methods on their way that only the user's own code calls lose their marks, and the rest are still reported.
import { isFastPathOn } from '../../cordebug/fast-paths';
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import { decodeInstructions } from '../../metadata/instructions';
import type { Token } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { RunParts } from '../run-parts';
import { callee } from '../stepping/call-sites';
import { findFrame } from './throw-site';

const stormSize = 25;
const loadFunction = Buffer.of(0xfe, 0x06);

const delegateTargets = new WeakMap<Module, ReadonlySet<string>>();

/** The names of the methods that the module makes delegates or function pointers of. */
function delegateTargetsOf(module: Module): ReadonlySet<string> {
  const known = delegateTargets.get(module);
  if (known) return known;
  const names = new Set<string>();
  for (const method of [...module.metadata.typeDefs()].flatMap((type) => type.methods)) {
    const il = module.image.methodBody(method)?.il;
    for (const { name, operand } of il?.includes(loadFunction) ? decodeInstructions(il) : []) {
      const target = name === 'ldftn' ? callee(module, operand as Token) : undefined;
      if (target) names.add(target.name);
    }
  }
  delegateTargets.set(module, names);
  return names;
}

export class Storms {
  private readonly catches = new WeakMap<MethodDef, number>();
  private readonly isEnabled = isFastPathOn('storms');

  constructor(private readonly run: RunParts) {}

  /** To be called for each exception that a catch of the user's is about to take. */
  caughtBy(thread: Thread, catcher: MethodDef): void {
    const count = (this.catches.get(catcher) ?? 0) + 1;
    this.catches.set(catcher, count);
    if (!this.isEnabled || count % stormSize !== 0) return;
    const last = findFrame(thread, ({ definition }) => definition === catcher)?.depth ?? -1;
    for (const frame of thread.frames()) {
      if (frame.depth > last) break;
      if (attempt(() => this.isCalledOnlyByUser(thread, frame))) this.run.userCode.mute(frame.module, frame.definition);
    }
  }

  /** Reflection can call anything. Frameworks find what they call by attributes, or it is called by them here too. */
  private isCalledOnlyByUser(thread: Thread, { module, definition, depth }: Frame): boolean {
    const { userCode, target } = this.run;
    if (definition.token === module.image.entryPoint) return true;
    const caller = thread.frame(depth + 1);
    return (
      userCode.isDebuggable(module) &&
      caller?.kind === 'managed' &&
      userCode.isDebuggable(caller.module) &&
      !definition.isVirtual &&
      !definition.isSpecialName &&
      module.metadata.attributes(definition.token).every(({ typeName }) => typeName.startsWith('System.Runtime.')) &&
      ![...target.modules].some((user) => userCode.isDebuggable(user) && delegateTargetsOf(user).has(definition.name))
    );
  }
}
