import { cannotWatch, dataNotes } from '../../errors/data-breakpoints';
import { attempt, Failure } from '../../errors/failure';
import { type Destination, readDestination } from '../../expressions/assignment';
import { parseExpression, parseTyped } from '../../expressions/evaluator';
import type { Target } from '../../target/target';
import { qualifiedName } from '../../target/types/names';
import { sourceFieldName } from '../../target/generated-names';
import type { Row } from '../../values/display/row';
import { Scope } from '../../values/scope';
import { contextAt } from '../evaluation/context';
import { evaluate, requireAnswer } from '../evaluation/evaluate';
import { Inspector } from '../variables/inspector';
import type { StopRequest } from '../variables/parts';
import { References } from '../variables/references';
import type { FieldPath } from './cell';
import { MemberName } from './member-name';
import { type Variable, variableOf } from './subjects';
import { WeakObject } from './weak-object';

/** What a data breakpoint is set on. */
export type Subject = MemberName | OneVariable;

export interface OneVariable {
  /** As the user knows it. */
  readonly text: string;
  readonly path: FieldPath;
  /** Nothing for a static. */
  readonly holder: WeakObject | undefined;
}

export interface DataInfo {
  dataId: string;
  description: string;
  /** Whether the id means the same in another run. */
  canPersist: boolean;
}

const memberPrefix = 'member:';
const named = ({ text }: MemberName, description = text): DataInfo => ({
  dataId: memberPrefix + text,
  description,
  canPersist: true,
});

function destinationOfRow({ source }: Row, name: string): Destination {
  if (source.kind === 'failed') throw source.failure;
  if (source.kind === 'property')
    return { kind: 'property', getter: source.getter, receiver: source.receiver, args: [] };
  if (source.kind !== 'stored') throw source.kind === 'entry' ? cannotWatch.element(name) : cannotWatch.computed(name);
  return { kind: 'variable', variable: source.value, field: source.field };
}

/** No code runs in the program. What leads to the object may take the compiler, as a lambda does. */
function destinationOfText({ parts, stop, request }: StopRequest, frameScope: Scope, text: string): Destination {
  const context = contextAt(parts, stop, frameScope, request);
  const { scope } = context;
  const { syntax } = parseTyped(text);
  const [, before, member] = /^(.*[)\]])\s*!?\.\s*(@?[\p{L}\p{N}_]+)\s*$/su.exec(text) ?? [];
  if (before === undefined || member === undefined || !before.includes('=>')) {
    if (syntax instanceof Failure) throw syntax;
    if (!['name', 'member', 'index', 'parenthesized'].includes(syntax.kind)) throw cannotWatch.computed(text);
    return readDestination(syntax, scope);
  }
  const { value } = requireAnswer(evaluate(parseTyped(before), { effects: 'never' }, context));
  const inner = new Scope(scope.overlay, scope.invoker, {
    ...scope.position,
    variables: () => [{ name: '$object', value }],
  });
  return readDestination(parseExpression(`$object.${member}`).syntax, inner);
}

/** Gives out DAP's `dataId`s, and tells what they mean. A client may come back with one at any later time. */
export class DataIds implements Disposable {
  private readonly variables = new Map<string, OneVariable>();
  /** So that an id from another run is refused rather than mistaken. */
  private readonly run = `${process.pid}-${Date.now().toString(36)}`;

  subjectOf(dataId: string): Subject {
    const subject = dataId.startsWith(memberPrefix)
      ? MemberName.parse(dataId.slice(memberPrefix.length))
      : this.variables.get(dataId);
    if (!subject) throw cannotWatch.unknownId();
    return subject;
  }

  ofRow(at: StopRequest, reference: number, name: string): DataInfo {
    const { scope, format } = References.of(at.stop).container(reference);
    const row = new Inspector(at, { scope, format, isPassive: true }).find(reference, name);
    const text = row.path?.text ?? name;
    return this.ofVariable(scope.target, variableOf(scope, destinationOfRow(row, text), text), text);
  }

  /** A text that is no expression in the frame may still name a member of a type. */
  ofExpression(at: StopRequest, frameId: number | undefined, text: string): DataInfo {
    const { target } = at.stop;
    let found: { scope: Scope; destination: Destination };
    try {
      const scope = at.stop.scope(frameId);
      found = { scope, destination: destinationOfText(at, scope, text) };
    } catch (error) {
      const name = error instanceof Failure ? MemberName.parse(text) : undefined;
      const info = name && (this.ofLoadedMember(target, name) ?? (name.module === undefined ? undefined : named(name)));
      if (!info) throw error;
      return info;
    }
    return this.ofVariable(target, variableOf(found.scope, found.destination, text), text.trim());
  }

  /** For when the program runs, or has not started. */
  ofName(target: Target | undefined, text: string): DataInfo {
    const name = MemberName.parse(text);
    if (!name) throw cannotWatch.needsStop(text);
    return (target && this.ofLoadedMember(target, name)) ?? named(name);
  }

  [Symbol.dispose](): void {
    for (const { holder } of this.variables.values()) holder?.[Symbol.dispose]();
    this.variables.clear();
  }

  private ofLoadedMember(target: Target, name: MemberName): DataInfo | undefined {
    const types = [...target.modules].flatMap((module) => attempt(() => name.typesIn(target, module)) ?? []);
    const type = types.find((each) => attempt(() => name.fieldOf(target, each))) ?? types[0];
    if (!type) return undefined;
    return named(name, name.fieldOf(target, type).definition.isStatic ? name.text : dataNotes.everyInstance(name.text));
  }

  private ofVariable(target: Target, { path, object }: Variable, text: string): DataInfo {
    const [{ owner, name }] = path;
    if (object === undefined && path.length === 1 && owner.args.length === 0) {
      const member = MemberName.parse(`${qualifiedName(owner.definition, [])}.${sourceFieldName(name)}`);
      const types = member
        ? [...target.modules].flatMap((module) => attempt(() => member.typesIn(target, module)) ?? [])
        : [];
      if (member && types.length === 1 && attempt(() => member.fieldOf(target, owner)) === path[0])
        return named(member);
    }
    const isSame = (other: OneVariable): boolean =>
      other.text === text &&
      (other.holder ? object !== undefined && other.holder.address === object : object === undefined) &&
      other.path.length === path.length &&
      other.path.every((field, index) => field === path[index]);
    let [dataId] = [...this.variables].find(([, variable]) => isSame(variable)) ?? [];
    if (dataId === undefined) {
      dataId = `variable:${this.run}:${this.variables.size + 1}`;
      this.variables.set(dataId, { text, path, holder: object && new WeakObject(target, object) });
    }
    return { dataId, description: text, canPersist: false };
  }
}
