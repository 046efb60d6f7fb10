import { type FormatSpecifier, parseExpression, evaluateExpression } from '../../expressions/evaluator';
import { lazy } from '../../metadata/memo';
import type { Import } from '../../metadata/portable-pdb';
import type { NamedType, Type } from '../../target/types/type';
import type { DisplayReader, Format, View } from '../../values/display/view';
import { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import type { EngineSettings } from '../messages/settings';

/** How long one request may spend on getters, displays and results, in milliseconds. */
const allowedTime = { working: 3000, elapsed: 15_000 };

/** Time without a processor counts for less, so that a busy machine shows the same values as an idle one. */
function startClock(): () => boolean {
  // It is first looked at before any code is interpreted. A plain value never needs it.
  const start = lazy(() => ({ time: performance.now(), usage: process.cpuUsage() }));
  return () => {
    const { time, usage } = start();
    const elapsed = performance.now() - time;
    if (elapsed < allowedTime.working) return false;
    return elapsed > allowedTime.elapsed || process.cpuUsage(usage).user / 1000 > allowedTime.working;
  };
}

const formats: Record<FormatSpecifier, Format> = {
  d: { hex: false },
  h: { hex: true },
  nq: { unquoted: true },
  raw: { raw: true },
  hidden: { hidden: true },
  results: {},
  ac: {},
};

export const formatOf = (specifiers: readonly FormatSpecifier[]): Format =>
  specifiers.reduce<Format>((format, specifier) => ({ ...format, ...formats[specifier] }), {});

export function configuredFormat({ expressionEvaluationOptions: options = {} }: EngineSettings): Format {
  const { showRawValues: raw } = options;
  return { raw, hidden: raw, withoutToString: options.allowToString === false };
}

/** The inside of a type, with none of the frame's names. */
class MemberScope extends Scope {
  constructor(
    { overlay, invoker, position }: Scope,
    receiver: Value | undefined,
    private readonly owner: NamedType,
  ) {
    super(overlay, invoker, { ...position, variables: () => (receiver ? [{ name: 'this', value: receiver }] : []) });
  }

  override get containingType(): NamedType {
    return this.owner;
  }

  override get imports(): readonly Import[] {
    return [];
  }

  override typeParameter(name: string): Type | undefined {
    return this.owner.args[this.owner.definition.genericParameters.findIndex((each) => each.name === name)];
  }
}

const displayReader =
  (scope: Scope): DisplayReader =>
  (text, receiver, owner) => {
    const expression = parseExpression(text);
    const self = receiver?.type === owner ? receiver : receiver?.at(owner);
    return {
      value: evaluateExpression(expression, new MemberScope(scope, self, owner)),
      format: formatOf(expression.format),
    };
  };

export function viewOf(scope: Scope, format: Format): View {
  return { scope, format, readDisplay: displayReader(scope), isSpent: startClock() };
}
