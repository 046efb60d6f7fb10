/** Walks the syntax, and hands each construct to the file that knows its rules. */
import {
  cannotAssign,
  needsCompiler,
  needsInstance,
  notAValue,
  noTypeOfItsOwn,
  unknownName,
  wrongKind,
} from '../../errors/expressions';
import type { Scope } from '../../values/scope';
import type { Call, Creation, Hole, Index, Interpolation, Is, Member, Name, Syntax, TypeSyntax } from '../syntax/tree';
import { coalesce, conditional, conditionalAccess, logical } from './branches';
import { type Argument, call, create } from './calls';
import { cast, convert } from './conversions';
import { index } from './indexing';
import { declaredMethods, type Receiver } from './methods';
import { isDelegate, type Meaning, memberOf, simpleName, variable } from './names';
import { constant, defaultOf, lazily, type Operand, type Site, untypedLiteral } from './operand';
import { binaryOperation, prefixOperation } from './operators';
import { bindPattern, safeCast } from './patterns';
import { dereference } from './pointers';
import { storedKind, typeOfKind } from './simple-values';
import { formattedText } from './text';
import { qualifiedBy } from './type-lookup';
import { bindType, tupleNamesIn } from './type-syntax';

const WIDEST_ALIGNMENT = 32767;

interface Surroundings {
  readonly scope: Scope;
  /** The variables that the expression's own patterns declare. */
  readonly declared: Map<string, Operand>;
  readonly overflow?: Site['overflow'];
  /** What the nearest `?.` or `?[` has found not to be null. */
  readonly receiver?: Operand;
}

export class Binder {
  private constructor(private readonly around: Surroundings) {}

  static at(scope: Scope): Binder {
    return new Binder({ scope, declared: new Map() });
  }

  /** For an operand that has no target type. */
  bind(syntax: Syntax): Receiver {
    const operand = this.bindForConversion(syntax);
    if (operand.untyped?.kind === 'conditional') throw noTypeOfItsOwn(operand.text);
    return operand;
  }

  /** The same, but a call need not give a value. */
  bindStatement(syntax: Syntax): Receiver {
    return syntax.kind === 'call' ? this.call(syntax, true) : this.bind(syntax);
  }

  /** For an operand that is about to be converted, and so needs no type of its own. */
  bindForConversion(syntax: Syntax): Receiver {
    const site = this.siteOf(syntax);
    const later = (inner: Syntax) => () => this.bindForConversion(inner);
    switch (syntax.kind) {
      case 'literal':
        return syntax.value === null ? untypedLiteral(site, 'null') : constant(site, syntax.value);
      case 'defaultLiteral':
        return untypedLiteral(site, 'default');
      case 'interpolation':
        return this.interpolation(syntax);
      case 'name':
      case 'member':
        return valueIn(this.meaning(syntax), syntax);
      case 'this':
      case 'base':
        return self(site, syntax.kind);
      case 'receiver':
        return this.around.receiver ?? self(site, 'this');
      case 'parenthesized':
        return this.bindForConversion(syntax.operand);
      case 'checked':
      case 'unchecked':
        return this.with({ overflow: syntax.kind }).bindForConversion(syntax.operand);
      case 'prefix':
        return prefixOperation(site, syntax.operator, this.bind(syntax.operand));
      case 'binary':
        return binaryOperation(
          site,
          syntax.operator,
          this.bindForConversion(syntax.left),
          this.bindForConversion(syntax.right),
        );
      case 'logical':
        return logical(site, syntax.operator, this.bind(syntax.left), () => this.bind(syntax.right));
      case 'coalesce':
        return coalesce(site, this.bind(syntax.left), later(syntax.right));
      case 'conditional':
        return conditional(
          site,
          this.bindForConversion(syntax.condition),
          later(syntax.whenTrue),
          later(syntax.whenFalse),
        );
      case 'conditionalAccess':
        return conditionalAccess(site, this.bind(syntax.target), (receiver) =>
          this.with({ receiver }).bind(syntax.access),
        );
      case 'call':
        return this.call(syntax);
      case 'new':
        return create(site, bindType(site.scope, syntax.type), this.arguments(syntax));
      case 'index':
        return this.index(syntax);
      case 'dereference':
        return dereference(site, this.bind(syntax.operand));
      case 'cast':
        return namedAs(
          cast(site, this.bindForConversion(syntax.operand), bindType(site.scope, syntax.type)),
          syntax.type,
        );
      case 'as':
        return namedAs(safeCast(site, this.bind(syntax.operand), bindType(site.scope, syntax.type)), syntax.type);
      case 'is':
        return this.is(syntax);
      case 'default':
        return defaultOf(site, bindType(site.scope, syntax.type));
      case 'sizeof':
        return sizeOf(site, syntax.type);
      case 'nameof':
        return constant(site, this.nameOf(syntax.operand));
      case 'typeof':
        return typeOf(site, syntax.type);
      case 'fromEnd':
        throw needsCompiler('^ outside an index');
      case 'assignment':
        throw cannotAssign();
      default:
        throw notAValue(syntax.text, 'type');
    }
  }

  private with(changes: Partial<Surroundings>): Binder {
    return new Binder({ ...this.around, ...changes });
  }

  private siteOf({ text }: Syntax): Site {
    return { scope: this.around.scope, overflow: this.around.overflow, text };
  }

  private meaning(syntax: Syntax, isCalled = false): Meaning {
    const { scope, declared } = this.around;
    if (syntax.kind === 'global') return { kind: 'namespace', candidates: qualifiedBy(scope, syntax.alias) };
    if (syntax.kind === 'keyword') return { kind: 'type', type: bindType(scope, syntax) };
    if (!isName(syntax)) return { kind: 'value', operand: this.bind(syntax) };
    const use = { name: syntax.name, args: syntax.typeArguments.map((type) => bindType(scope, type)), isCalled };
    if (syntax.kind === 'name') {
      const operand = declared.get(syntax.name);
      return operand ? { kind: 'value', operand } : simpleName(this.siteOf(syntax), use);
    }
    const target = this.meaning(syntax.target);
    if (target.kind === 'methods') throw notAValue(syntax.target.text, 'method');
    return memberOf(this.siteOf(syntax), target, use);
  }

  private call(syntax: Call, isStatement = false): Operand {
    const meaning = this.meaning(syntax.target, true);
    const site = { ...this.siteOf(syntax), isStatement };
    if (meaning.kind === 'methods') return call(site, meaning.group, this.arguments(syntax));
    const receiver = valueIn(meaning, syntax.target);
    if (!isDelegate(receiver.type)) throw wrongKind(receiver.text, 'a method or a delegate');
    const methods = declaredMethods(receiver.type, 'Invoke');
    return call(site, { name: receiver.text, methods, typeArguments: [], receiver }, this.arguments(syntax));
  }

  private arguments(syntax: Call | Creation): Argument[] {
    return syntax.arguments.map(({ name, value }) => ({ name, operand: this.bindForConversion(value) }));
  }

  private index(syntax: Index): Operand {
    const target = this.bind(syntax.target);
    const subscripts = syntax.arguments.map(({ name, value }) => ({
      name,
      fromEnd: value.kind === 'fromEnd',
      operand: this.bindForConversion(value.kind === 'fromEnd' ? value.operand : value),
    }));
    return index(this.siteOf(syntax), target, subscripts);
  }

  private is(syntax: Is): Operand {
    const site = {
      ...this.siteOf(syntax),
      bind: (inner: Syntax) => this.bind(inner),
      declare: (name: string, operand: Operand) => this.around.declared.set(name, { ...operand, isConstant: false }),
    };
    const { matches } = bindPattern(site, this.bind(syntax.operand), syntax.pattern);
    return { ...matches, isConstant: false };
  }

  private nameOf(syntax: Syntax): string {
    if (!isName(syntax)) throw wrongKind(syntax.text, 'a name');
    if (this.meaning(syntax).kind === 'namespace') throw unknownName(syntax.text);
    return syntax.name;
  }

  private interpolation(syntax: Interpolation): Operand {
    const { scope } = this.around;
    const parts = syntax.parts.map((part) => (typeof part === 'string' ? () => part : this.hole(part)));
    return lazily(syntax.text, typeOfKind(scope, 'string'), () =>
      scope.overlay.string(parts.map((part) => part()).join('')),
    );
  }

  private hole({ value, alignment, format }: Hole): () => string {
    const operand = this.bind(value);
    const width = alignment ? this.alignment(alignment) : 0;
    return () => {
      const text = formattedText(this.around.scope, operand.read(), format);
      return width < 0 ? text.padEnd(-width) : text.padStart(width);
    };
  }

  private alignment(syntax: Syntax): number {
    const width = convert(this.siteOf(syntax), this.bind(syntax), typeOfKind(this.around.scope, 'int'));
    if (width.isConstant && Math.abs(width.read().number()) <= WIDEST_ALIGNMENT) return width.read().number();
    throw wrongKind(syntax.text, `a constant width of at most ${WIDEST_ALIGNMENT}`);
  }
}

function isName(syntax: Syntax): syntax is Name | Member {
  return syntax.kind === 'name' || syntax.kind === 'member';
}

function valueIn(meaning: Meaning, { text }: Syntax): Receiver {
  if (meaning.kind === 'value') return meaning.operand;
  throw meaning.kind === 'namespace' ? unknownName(text) : notAValue(text, meaning.kind === 'type' ? 'type' : 'method');
}

function self(site: Site, keyword: 'this' | 'base'): Receiver {
  const operand = variable(site, 'this');
  if (!operand) throw needsInstance(keyword);
  const base = keyword === 'base' && operand.type.kind === 'named' ? operand.type.base : undefined;
  return base ? { ...cast(site, operand, base), isBase: true } : operand;
}

function sizeOf(site: Site, syntax: TypeSyntax): Operand {
  const type = bindType(site.scope, syntax);
  const size = constant(site, { kind: 'int', value: BigInt(site.scope.overlay.sizeOf(type)) });
  const kind = storedKind(type);
  return { ...size, isConstant: kind !== undefined && kind !== 'nint' && kind !== 'nuint' };
}

function typeOf({ scope, text }: Site, syntax: TypeSyntax): Operand {
  const { invoker, target } = scope;
  const typeObject = invoker.typeObject?.bind(invoker);
  if (!typeObject) throw needsCompiler('typeof');
  const type = bindType(scope, syntax);
  return lazily(text, target.types.core('System.Type'), () => typeObject(type));
}

/** A cast to `(int x, int y)` names the elements. */
function namedAs(operand: Operand, type: TypeSyntax): Operand {
  const names = tupleNamesIn(type);
  if (!names) return operand;
  return lazily(operand.text, operand.type, () => operand.read().at(operand.type, operand.read().place, names));
}
