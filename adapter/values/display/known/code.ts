// Values that stand for a part of the program: delegates, types and exceptions.
import { functionOfDelegate } from '../../../cordebug/delegate';
import { attempt } from '../../../errors/failure';
import type { Token } from '../../../metadata/tokens';
import { methodSignature } from '../../../target/method-names';
import { typeName } from '../../../target/types/names';
import { isReferenceType, Method, namedPart } from '../../../target/types/type';
import { delegateFields } from '../../delegate-fields';
import { interpretedMethodAt } from '../../interpreter/delegates';
import { typeBehind } from '../../reflection-objects';
import type { Scope } from '../../scope';
import type { Value } from '../../value';
import { slice } from '../collections/arrays';
import { type Collection, fieldOfEach } from '../collections/collection';
import { type Row, storedRow } from '../row';
import { stringText } from '../scalar-text';
import { ellipsis, type Writer } from '../view';
import type { Form, Forms } from './form';

const mostTargets = { inText: 3, inRows: 1000 };

/** The delegates that a combined one calls in turn. */
function invocationList(delegate: Value, { target }: Scope): Collection | undefined {
  const fields = delegateFields(target.types);
  const list = delegate.field(fields.list).actual;
  if (list.type.kind !== 'array') return undefined;
  const items = slice(list, 0, delegate.field(fields.count).number());
  return isReferenceType(list.type.element) ? items : fieldOfEach(items, 'Value');
}

/** A delegate for a static method is its own target. */
function targetOf(delegate: Value): Value | undefined {
  const target = delegate.field('_target');
  return target.isNull || target.objectAddress === delegate.objectAddress ? undefined : target;
}

function methodOf(delegate: Value, { target, overlay }: Scope): Method | undefined {
  if (overlay.owns(delegate.objectAddress))
    return interpretedMethodAt(overlay, delegate.field('_methodPtr').place.readAddress());
  using object = target.process.objectAt(delegate.objectAddress);
  using code = functionOfDelegate(object);
  const module = code && target.modules.findAny(code.moduleIdentity);
  if (!code || !module) return undefined;
  const open = target.types.method(module, module.metadata.method(code.token as Token));
  const receiver = targetOf(delegate)?.actual.type;
  const owner = receiver && namedPart(receiver)?.lineage.find(({ definition }) => definition === open.owner.definition);
  return owner ? new Method(owner, open.definition, open.methodArgs) : open;
}

const delegate: Form = {
  text(value, writer) {
    const list = invocationList(value, writer.scope);
    if (!list) {
      const method = attempt(() => methodOf(value, writer.scope));
      return method && methodSignature(method);
    }
    const shown = Math.min(list.count, mostTargets.inText);
    const parts = Array.from({ length: shown }, (_, index) => writer.inner(list.at(index).value));
    return [...parts, ...(list.count > shown ? [ellipsis] : [])].join(' + ');
  },
  parts(value, path, { scope }): Row[] {
    const list = invocationList(value, scope);
    const target = targetOf(value);
    // The lambdas that capture nothing share one empty object.
    const isShown = target && namedPart(target.actual.type)?.definition.name !== '<>c';
    if (!list) return isShown ? [storedRow('Target', target, path?.member('Target'), true)] : [];
    const listPath = path?.call('GetInvocationList');
    return Array.from({ length: Math.min(list.count, mostTargets.inRows) }, (_, index) =>
      storedRow(`[${index}]`, list.at(index).value, listPath?.index(String(index)), true),
    );
  },
};

function runtimeTypeText(value: Value, { scope }: Writer): string | undefined {
  const type = typeBehind(scope.target, value);
  return type && `typeof(${typeName(type)})`;
}

/** Many exceptions add to their message in its getter. */
function messageOf(exception: Value, { scope, isSpent }: Writer): Value {
  const base = scope.target.types.core('System.Exception');
  const getter = base.definition.methods.find(({ name }) => name === 'get_Message');
  const computed = getter && !isSpent() && attempt(() => scope.invoker.invoke(new Method(base, getter), exception, []));
  return computed || exception.field('_message');
}

function exceptionText(exception: Value, writer: Writer): string {
  const message = messageOf(exception, writer);
  const name = typeName(exception.type);
  if (message.isNull) return name;
  return `${name}: ${stringText(message, { ...writer.format, unquoted: true }, writer.depth > 0)}`;
}

export const codeForms: Forms = {
  'System.Delegate': delegate,
  'System.RuntimeType': { text: runtimeTypeText },
  'System.Exception': { text: exceptionText },
};
