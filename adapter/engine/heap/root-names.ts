import { attempt } from '../../errors/failure';
import { heapNotes } from '../../errors/heap';
import type { Frame } from '../../target/frame';
import { isGeneratedType, sourceFieldName, userType } from '../../target/generated-names';
import { type Address, addressIn } from '../../target/memory';
import { methodName, writtenMethod } from '../../target/method-names';
import type { Target } from '../../target/target';
import { addressSlots } from '../../target/types/address-slots';
import { qualifiedName } from '../../target/types/names';
import type { View } from '../../values/display/view';
import type { Value } from '../../values/value';
import { variablesOf } from '../../values/variables';
import type { AsyncCall } from '../async/model';
import { suspendedCalls } from '../async/suspended-calls';
import { threadName } from '../stacks/thread-name';
import type { Report } from './census';
import type { Hop } from './hops';
import type { Root } from './roots';
import type { StaticField, StaticNames } from './static-names';
import { type Step, stepsOf } from './step-names';

export interface NamedPath {
  readonly kind: 'static' | 'threadStatic' | 'local' | 'handle' | 'runtime';
  readonly threadId?: number;
  /** The first is the root. */
  readonly steps: Step[];
}

/** Between a handle and a static there are a few arrays of the runtime's, and for a plug-in its loader allocator. */
const deepestStatic = 4;

const continuationType = 'System.Runtime.CompilerServices.Continuation';

function holds({ layouts }: Target, value: Value, pointer: number): boolean | undefined {
  return attempt(() =>
    addressSlots(layouts, value.type).some(({ offset }) => addressIn(value.bytes(), offset) === pointer),
  );
}

export class PathNames {
  private suspended: AsyncCall[] | undefined;

  constructor(
    private readonly statics: StaticNames,
    private readonly view: View,
    private readonly report: Report,
  ) {}

  of(root: Root, hops: readonly Hop[]): NamedPath {
    const object = root.object as Address;
    const from = (kind: NamedPath['kind'], name: string): NamedPath => ({
      kind,
      steps: [{ name, object }, ...this.steps(hops)],
    });
    if (root.kind === 'static') {
      const found = this.statics.find(root.slot, object, false);
      return found ? this.fromStatic(found, object, hops) : from('runtime', heapNotes.runtime);
    }
    if (root.kind === 'stack') return this.fromStack(root, hops);
    const beyondTables = this.beyondTables(hops);
    if (beyondTables) return beyondTables;
    if (root.kind === 'threadStatics')
      return { ...from('threadStatic', heapNotes.threadStatics), threadId: root.threadId };
    return from('handle', root.isPinned ? heapNotes.pinnedHandle : heapNotes.handle);
  }

  private steps(hops: readonly Hop[]): Step[] {
    return stepsOf(hops, this.view, (hop) => this.variableOfCall(hop));
  }

  private variableOfCall({ type, members, holder, to }: Hop): string | undefined {
    if (members.length > 0 || type?.kind !== 'named' || !type.ancestor(continuationType)) return undefined;
    const { target, overlay } = this.view.scope;
    this.suspended ??= suspendedCalls(target, this.report).calls;
    const call = this.suspended.find(({ address }) => address === holder);
    const offset = call?.awaitOffset;
    if (!call || offset === undefined) return undefined;
    using kept = attempt(() => call.keep(offset));
    const variable = attempt(() => kept?.variables(overlay))?.find(({ value }) => holds(target, value, to));
    const method = methodName(call.body, 'bare');
    return variable ? heapNotes.variableIn(variable.name, method) : heapNotes.temporaryOf(method);
  }

  private beyondTables(hops: readonly Hop[]): NamedPath | undefined {
    const { types } = this.view.scope.target;
    for (const [at, { type, slot, to }] of hops.slice(0, deepestStatic).entries()) {
      if (type?.kind === 'named' && type.fullName === 'System.Reflection.LoaderAllocator') continue;
      if (type !== types.array(types.primitive('object')) || slot === undefined) break;
      const found = this.statics.find(slot, to, true);
      if (found) return this.fromStatic(found, to, hops.slice(at + 1));
    }
    return undefined;
  }

  private fromStatic(
    { field: { owner, name }, threadId }: StaticField,
    object: Address,
    hops: readonly Hop[],
  ): NamedPath {
    const { target } = this.view.scope;
    const type = userType(owner.definition);
    const typeName = qualifiedName(type, owner.args.slice(0, type.genericParameters.length), 'short');
    const own = isGeneratedType(owner.definition)
      ? heapNotes.cachedIn(typeName)
      : `${typeName}.${sourceFieldName(name)}`;
    const thread = threadId === undefined ? undefined : target.threads.get(threadId);
    const steps = [
      { name: thread ? heapNotes.onThread(own, threadName(target, thread)) : own, object },
      ...this.steps(hops),
    ];
    return { kind: thread ? 'threadStatic' : 'static', threadId, steps };
  }

  private fromStack(
    { object, pointer, threadId, stackPointer }: Root & { kind: 'stack' },
    hops: readonly Hop[],
  ): NamedPath {
    const { target, overlay } = this.view.scope;
    const frames = attempt(() => [...(target.threads.get(threadId)?.frames() ?? [])]) ?? [];
    const own = frames.findLast((frame) => frame.stackAddress <= stackPointer) ?? frames[0];
    const nameOf = (frame: Frame): string => methodName(writtenMethod(target.types, frame.method), 'bare');
    const variableIn = (frame: Frame): string | undefined => {
      const variable = attempt(() => variablesOf(overlay, frame))?.find(({ value }) => holds(target, value, pointer));
      return variable && heapNotes.variableIn(variable.name, nameOf(frame));
    };
    // The compiler's temporaries and the library's frames mostly have a copy of what the user has a name for.
    const named = [
      ...(own?.module.pdb ? [own] : []),
      ...frames.filter(({ module }) => module.pdb),
      ...(own ? [own] : []),
    ];
    const name = named.reduce<string | undefined>((found, frame) => found ?? variableIn(frame), undefined);
    const steps = this.steps(hops);
    // A closure or a state machine is no variable, and the next step says which method it is of.
    const type = hops[0]?.type;
    const isGenerated =
      name === undefined && type?.kind === 'named' && isGeneratedType(type.definition) && steps.length > 0;
    const first = name ?? (own ? heapNotes.temporaryOf(nameOf(own)) : heapNotes.stackOf(threadId));
    return {
      kind: 'local',
      threadId,
      steps: isGenerated ? steps : [{ name: first, object: object as Address }, ...steps],
    };
  }
}
