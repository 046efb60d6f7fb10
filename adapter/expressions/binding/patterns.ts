/** `is` and `as`. */
import { needsCompiler, noConversion, unknownMember, wrongKind } from '../../errors/expressions';
import { typeName } from '../../target/types/names';
import { isReferenceType, type Type } from '../../target/types/type';
import { isUnion } from '../../target/types/unions';
import type { Value } from '../../values/value';
import { compare, type Comparison } from '../primitives/arithmetic';
import type { Pattern, Syntax } from '../syntax/tree';
import { convert } from './conversions';
import { derived } from './derivation';
import { dataMember, inEitherType } from './members';
import { canBeNull, describeType, lazily, type Operand, presence, type Site, truth } from './operand';
import { haveSameText } from './predefined-operators';
import { isString, isTrue, orNull, primitiveOf, storedKind, underlying } from './simple-values';
import { instanceAs, mayBeInstance, standardExplicit } from './standard-conversions';
import { bindType, findType } from './type-syntax';

interface PatternSite extends Site {
  bind(syntax: Syntax): Operand;
  declare(name: string, operand: Operand): void;
}

interface Test {
  matches: Operand;
  /** The input, with the type that it is known to have once it matches. */
  narrowed: Operand;
}

export function safeCast(site: Site, operand: Operand, type: Type): Operand {
  if (!canBeNull(type)) throw wrongKind(typeName(type), 'a type that can be null, as the as operator needs');
  const isRelated = mayBeInstance(site, operand.type, type) || standardExplicit(site, operand, type);
  if (!isRelated) throw noConversion(describeType(operand), typeName(type));
  return lazily(site.text, type, () => orNull(site.scope, type, instanceAs(site, operand.read(), underlying(type))));
}

function choice(site: Site, test: Operand, then: Operand | boolean, otherwise: Operand | boolean): Operand {
  const result = truth(site, () => {
    const chosen = isTrue(test.read()) ? then : otherwise;
    return typeof chosen === 'boolean' ? chosen : isTrue(chosen.read());
  });
  return derived(result, { kind: 'choice', test, then, otherwise });
}

export function bindPattern(site: PatternSite, input: Operand, pattern: Pattern): Test {
  if (pattern.kind !== 'var' && isUnion(underlying(input.type))) throw needsCompiler('a pattern on a union');
  switch (pattern.kind) {
    case 'not': {
      const { matches } = bindPattern(site, input, pattern.pattern);
      return { matches: choice(site, matches, false, true), narrowed: input };
    }
    case 'and': {
      const left = bindPattern(site, input, pattern.left);
      const right = bindPattern(site, left.narrowed, pattern.right);
      return { matches: choice(site, left.matches, right.matches, false), narrowed: right.narrowed };
    }
    case 'or': {
      const left = bindPattern(site, input, pattern.left);
      const right = bindPattern(site, input, pattern.right);
      return { matches: choice(site, left.matches, true, right.matches), narrowed: input };
    }
    case 'var':
      if (pattern.variable) site.declare(pattern.variable, input);
      return { matches: truth(site, () => true, true), narrowed: input };
    case 'relational':
      return constantTest(site, input, pattern.operator, site.bind(pattern.value));
    case 'constantOrType': {
      const type = findType(site.scope, pattern.value);
      return type ? typeTest(site, input, type) : constantTest(site, input, '==', site.bind(pattern.value));
    }
    case 'object':
      return objectTest(site, input, pattern);
  }
}

function typeTest(site: Site, input: Operand, wanted: Type): Test {
  const type = underlying(wanted);
  const instance = () => instanceAs(site, input.read(), type);
  const narrowed = lazily(input.text, type, () => {
    const value = instance();
    if (!value) throw wrongKind(input.text, `of the type ${typeName(type)}`);
    return value;
  });
  const matches = truth(site, () => instance() !== undefined);
  if (type !== underlying(input.type)) return { matches, narrowed };
  return {
    matches: derived(matches, { kind: 'present', of: input }),
    narrowed: derived(narrowed, { kind: 'unwrapped', of: input }),
  };
}

function objectTest(site: PatternSite, input: Operand, pattern: Extract<Pattern, { kind: 'object' }>): Test {
  const { matches, narrowed } = typeTest(site, input, pattern.type ? bindType(site.scope, pattern.type) : input.type);
  const properties = pattern.properties.map(({ name, pattern: inner }) => {
    const find = (receiver: Operand) => dataMember(site, receiver.type, name, receiver);
    return bindPattern(
      site,
      inEitherType(site, narrowed, find, (type) => unknownMember(typeName(type), name)),
      inner,
    );
  });
  if (pattern.variable) site.declare(pattern.variable, narrowed);
  return { matches: properties.reduce((all, next) => choice(site, all, next.matches, false), matches), narrowed };
}

function constantTest(site: Site, input: Operand, operator: Comparison, written: Operand): Test {
  if (!written.isConstant) throw wrongKind(written.text, 'a constant or a type, as a pattern needs');
  if (operator === '==' && written.read().isNull) {
    convert(site, written, input.type);
    return { matches: choice(site, presence(site, input), false, true), narrowed: input };
  }
  // An `object` is tested for the constant's own type. For any other input, the constant takes the input's.
  const isBoxed = isReferenceType(input.type) && mayBeInstance(site, input.type, written.type);
  const expected = isBoxed ? written : convert(site, written, underlying(input.type));
  const kind = storedKind(expected.type);
  if (operator === '==' ? !kind && !isString(expected.type) : !kind || kind === 'bool') {
    throw wrongKind(input.text, 'of a type that this pattern can test');
  }
  const { matches, narrowed } = typeTest(site, input, expected.type);
  // Unlike `==`, a pattern finds NaN equal to itself.
  const isPlain = operator !== '==' || (kind !== 'float' && kind !== 'double');
  const test = derived(
    truth(site, () => holds(operator, narrowed.read(), expected.read())),
    isPlain ? { kind: 'operator', operator, operands: [narrowed, expected] } : undefined,
  );
  return { matches: choice(site, matches, test, false), narrowed };
}

function holds(operator: Comparison, actual: Value, expected: Value): boolean {
  if (isString(expected.type)) return haveSameText(actual, expected);
  const [left, right] = [primitiveOf(actual), primitiveOf(expected)];
  return operator === '==' && Number.isNaN(right.value) ? Number.isNaN(left.value) : compare(operator, left, right);
}
