// The text of `Exception.StackTrace`, to the letter. The framework makes it by reflection, which is not interpreted.
import { existsSync } from 'node:fs';
import { EOL } from 'node:os';
import path from 'node:path';
import { type RecordedFrame, recordedFrames } from '../../cordebug/exception-trace';
import { attempt } from '../../errors/failure';
import { needsRuntime } from '../../errors/interpreter';
import type { IlOffset, Token } from '../../metadata/tokens';
import { stateMachineOfType } from '../../target/generated-names';
import type { Address } from '../../target/memory';
import type { Module } from '../../target/module';
import { sequencePoints } from '../../target/sequence-points';
import type { Target } from '../../target/target';
import type { Method } from '../../target/types/type';
import { reflectionName } from './reflection-names';

export type TracedCall = RecordedFrame & { method: Method };

const mostFrames = 1000;
const aggressiveInlining = 0x100;

/** From where the exception was thrown, outwards. */
export function tracedCalls(target: Target, exception: Address): TracedCall[] {
  using object = target.process.objectAt(exception);
  const frames = recordedFrames(object, mostFrames);
  if (frames.length === mostFrames) throw needsRuntime('so long a stack trace');
  return frames.map((frame) => {
    const module = target.modules.find(frame.moduleIdentity);
    const definition = attempt(() => module?.metadata.method(frame.token as Token));
    if (!module?.path || !definition) throw needsRuntime('a stack trace through code that has no file');
    return { ...frame, method: target.types.method(module, definition) };
  });
}

const isHidden = ({ module, definition }: Method): boolean =>
  (definition.implFlags & aggressiveInlining) !== 0 ||
  [definition, definition.owner].some(({ token }) =>
    module.metadata.attribute(token, 'System.Diagnostics.StackTraceHiddenAttribute'),
  );

/** The program looks for them only beside the assembly and inside it. */
function programHasSymbols({ path: file = '', image }: Module): boolean {
  const name = image.codeView && path.win32.basename(image.codeView.path);
  return name !== undefined && (existsSync(path.join(path.dirname(file), name)) || image.embeddedPdb() !== undefined);
}

function placeOf({ method: { module, definition }, address }: TracedCall): string {
  const points = module.pdb && programHasSymbols(module) ? sequencePoints(module, definition) : [];
  if (points.length === 0) return '';
  using method = module.native.function(definition.token);
  // Of a generic method, ICorDebug knows only code that it has seen on a stack.
  using code = attempt(() => method.nativeCode());
  const offset = code?.ilOffsetAt(address) as IlOffset | undefined;
  if (offset === undefined) throw needsRuntime('a line of the stack trace');
  const point = points.findLast((each) => !each.hidden && each.offset <= offset);
  return point ? ` in ${point.document.path}:line ${point.line}` : '';
}

function signatureOf({ owner, definition, parameterTypes }: Method): string {
  const generics = definition.genericParameters.map(({ name }) => name).join();
  const parameters = parameterTypes.map((type, index) =>
    `${reflectionName(type, 'name')} ${definition.parameters[index]?.name ?? ''}`.trimEnd(),
  );
  return `${owner.fullName.replaceAll('+', '.')}.${definition.name}${generics && `[${generics}]`}(${parameters.join(', ')})`;
}

function linesOf({ types }: Target, call: TracedCall): string[] {
  const { module, definition, owner } = call.method;
  // The machine of an async lambda is not marked, and keeps its made-up name.
  const isMarked = owner.hasAttribute('System.Runtime.CompilerServices.CompilerGeneratedAttribute');
  const machine = isMarked ? stateMachineOfType(module, definition.owner) : undefined;
  const signature = signatureOf(machine ? types.method(module, machine.kickoff) : call.method);
  const step = machine && machine.kind !== 'async' ? `+${definition.name}()` : '';
  const line = `   at ${signature}${step}${placeOf(call)}`;
  const isAsync = definition.isRuntimeAsync || (machine && machine.kind !== 'iterator');
  return call.endsThrow && !isAsync ? [line, '--- End of stack trace from previous location ---'] : [line];
}

export function stackTraceText(target: Target, calls: readonly TracedCall[]): string {
  return calls
    .filter(({ method }, index) => index === calls.length - 1 || !isHidden(method))
    .flatMap((call) => linesOf(target, call))
    .join(EOL);
}
