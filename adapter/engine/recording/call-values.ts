// Reads what goes into a call and what comes out. Nothing runs in the program for that.
import { attempt } from '../../errors/failure';
import { recordingNotes } from '../../errors/recording';
import { variableOf } from '../../metadata/instructions';
import type { IlOffset } from '../../metadata/tokens';
import type { Registers } from '../../platform/processor';
import type { Frame } from '../../target/frame';
import { isGeneratedType } from '../../target/generated-names';
import { roleOf } from '../../target/generated-variables';
import { instructionsOf } from '../../target/instructions';
import { isClosureParameter } from '../../target/method-names';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { instanceFields } from '../../target/types/fields';
import { withoutNamespaces } from '../../target/types/names';
import { isComplete, namedPart, type Type } from '../../target/types/type';
import type { View } from '../../values/display/view';
import { Exception, summary } from '../../values/exception';
import type { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import { receiverOf, slotValues } from '../../values/variables';
import { createScope } from '../control/scopes';
import type { NamedValue } from '../messages/recording';
import { endsTestEarly } from '../modules/test-frameworks';
import { viewOf } from '../variables/view';
import { briefText, shortened, stateText } from './brief-text';
import type { Call } from './call';
import { locateResult } from './results';

const mostYielded = 12;
const longestException = 300;

export const exceptionText = (exception: Exception): string =>
  shortened(
    summary(
      withoutNamespaces(exception.typeName),
      attempt(() => exception.message),
    ).replace(/\s+/g, ' '),
    longestException,
  );

export function noteThrow(call: Call, exception: Exception, text = exceptionText(exception)): void {
  call.threw = text;
  call.isFailure = !endsTestEarly(exception.type);
  call.state = 'ended';
}

/** Something in a frame that a call may change, with its text before the call. */
interface Changeable {
  name: string;
  before: string | undefined;
  read: (reader: CallValues) => string | undefined;
}

/** The values of one frame, for as long as the program stands still. */
export class CallValues {
  private readonly view: View;
  private readonly overlay: Overlay;

  constructor(
    private readonly target: Target,
    private readonly frame: Frame,
  ) {
    const { method, offset } = frame;
    const scope = createScope(target, () => ({ method, offset, frame, variables: () => [] }));
    this.view = viewOf(scope, {});
    this.overlay = scope.overlay;
  }

  /** For a state machine, that is the machine. */
  get receiver(): Value | undefined {
    return receiverOf(this.overlay, this.frame);
  }

  /** At a method's start. Gives what to call at its epilogue, where the frame's variables can no longer be looked up. */
  noteArguments(call: Call): (registers: Registers, thread: Thread) => void {
    const { method } = this.frame;
    const { definition, parameterTypes } = method;
    const values = slotValues(this.overlay, this.frame);
    const changeables: Changeable[] = [];
    call.arguments = parameterTypes.flatMap((type, index): NamedValue[] => {
      const { name = '_', isOut, isIn } = definition.parameters[index] ?? {};
      const value = values[index];
      if (!value || isClosureParameter(type)) return [];
      const before = type.kind === 'byref' && isOut && !isIn ? undefined : briefText(() => value, this.view);
      const home = type.kind === 'byref' && !(isIn && !isOut) ? attempt(() => value.place.location) : undefined;
      if (home)
        changeables.push({
          name,
          before,
          read: ({ overlay, view }) => briefText(() => overlay.root(type, () => home), view),
        });
      return before === undefined ? [] : [{ name: name.startsWith('<') ? '_' : name, value: before }];
    });
    const resultType = definition.isRuntimeAsync ? namedPart(method.returnType)?.args[0] : method.returnType;
    const isVoid = !resultType || namedPart(resultType)?.primitive === 'void';
    // A method without a result is there for what it does to its object.
    if (isVoid && !call.method.chosen.isInTestClass && !definition.isRuntimeAsync)
      changeables.push(...this.stateOfReceiver());
    return (registers, thread) => {
      // A runtime-async call may have moved to another thread.
      const after = new CallValues(this.target, (definition.isRuntimeAsync && thread.top) || this.frame);
      if (!isVoid) call.result = after.resultText(resultType, registers);
      call.changed = changeables.flatMap(({ name, before, read }) => {
        const value = read(after);
        return value === undefined || value === before ? [] : [{ name, value }];
      });
    };
  }

  /** At the first run of a state machine, which has them in its fields. */
  noteHoistedArguments(call: Call, machine: Value): void {
    const fields = instanceFields(this.frame.method.owner);
    call.arguments = (call.method.chosen.machine?.kickoff.parameters ?? []).flatMap(({ name }) => {
      const field = fields.find((each) => roleOf(each.name)?.name === name);
      return name && field ? [{ name, value: briefText(() => machine.fieldOf(field), this.view) }] : [];
    });
  }

  noteYield(call: Call, machine: Value): void {
    const current = machine.findField('<>2__current') ?? machine.findField('$Current');
    if (!current || call.yielded.length > mostYielded) return;
    call.yielded.push(call.yielded.length < mostYielded ? briefText(() => current, this.view) : '…');
  }

  /** The code at this offset passes a local to the builder's `SetResult` or `SetException`, if it passes anything. */
  noteCompletion(call: Call, offset: IlOffset, threw: boolean): void {
    const { module, definition } = this.frame;
    const [, , load] = instructionsOf(module, definition).filter((instruction) => instruction.offset >= offset);
    const local = load?.name.startsWith('ldloc') ? slotValues(this.overlay, this.frame)[variableOf(load)] : undefined;
    const exception = threw && local ? attempt(() => Exception.from(this.overlay, local, () => this.frame)) : undefined;
    call.state = 'ended';
    if (exception) noteThrow(call, exception);
    else if (threw) call.threw = recordingNotes.unreadable;
    else if (local) call.result = briefText(() => local, this.view);
  }

  private resultText(type: Type, registers: Registers): string {
    const location = isComplete(type) ? attempt(() => locateResult(this.target, type, registers)) : undefined;
    return location ? briefText(() => this.overlay.root(type, () => location), this.view) : recordingNotes.unreadable;
  }

  private stateOfReceiver(): Changeable[] {
    const { owner, definition } = this.frame.method;
    if (definition.isStatic || isGeneratedType(owner.definition)) return [];
    const type = owner.isValueType ? this.target.types.byRef(owner) : owner;
    const home = attempt(() => this.frame.locate({ kind: 'argument', index: 0 }, type));
    if (!home) return [];
    const read: Changeable['read'] = ({ overlay, view }) =>
      stateText(
        overlay.root(type, () => home),
        view,
      );
    return [{ name: 'this', before: definition.name === '.ctor' ? undefined : read(this), read }];
  }
}
