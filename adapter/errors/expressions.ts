import { Failure } from './failure';

/** The evaluator gives no value for this text. The compiler may, or else has the last word on what is wrong with it. */
export class Declined extends Failure {
  constructor(message: string) {
    super('user', message);
  }
}

/** The text may well be good C#, but the evaluator cannot answer it exactly. */
export class Unsupported extends Declined {}

/** Compiled code would fare no better where none may run, as in a hover. */
export class NeedsProgram extends Unsupported {}

/** It may be an extension method. */
export class UnknownMethod extends Unsupported {}

export function syntaxError(problem: string): Failure {
  return new Declined(`This is not a C# expression: ${problem}.`);
}

/** Not a `Declined`: the compiler is not asked either, as it may take minutes over such text. */
export function nestedTooDeeply(): Failure {
  return new Failure('user', 'The expression is too long or nested too deeply. Evaluate it in parts.');
}

export function unknownSpecifier(specifier: string, known: readonly string[]): Failure {
  return new Declined(`'${specifier}' is not a format specifier. After a comma, use ${known.join(', ')}.`);
}

/** This is said where the compiler is not available. */
const compiledOnly = (what: string): string => `Only compiled code can ${what}.`;

export function needsCompiler(construct: string): Failure {
  return new Unsupported(compiledOnly(`evaluate ${construct}`));
}

export function dependsOnMachine(result: string): Failure {
  return new NeedsProgram(
    `${result} depends on the processor, the runtime or the compiler, and Sharpstep does not guess. ` +
      'Keep the result in a variable of the program to see it.',
  );
}

export function cannotAssign(): Failure {
  return new NeedsProgram('An expression cannot assign here. Use == to compare, or assign in the console.');
}

export function cannotIncrement(operator: string): Failure {
  return new NeedsProgram(
    `An expression cannot assign here, as the ${operator} operator does. Enter it in the console.`,
  );
}

export function givesNoValue(call: string): Failure {
  return new NeedsProgram(`'${call}' returns nothing. To run it for its effect, enter it alone in the console.`);
}

export function unknownMethod(type: string, name: string): Failure {
  return new UnknownMethod(`${type} has no method named '${name}'. ${compiledOnly('call extension methods')}`);
}

export function maybeInterned(): Failure {
  return new NeedsProgram(
    'Whether equal strings are one object depends on interning. Cast both sides to string to compare their text.',
  );
}

export function unknownName(name: string): Failure {
  const [first] = name.split('.');
  const asType = first === name ? '' : `, and no loaded type is named '${name}'`;
  return new Declined(`The name '${first}' does not exist in this frame${asType}.`);
}

export function unknownType(name: string): Failure {
  return new Declined(`No loaded type is named '${name}'. Give its namespace too, or wait until its assembly loads.`);
}

export function ambiguousType(name: string, candidates: readonly string[]): Failure {
  return new Declined(`'${name}' could mean ${candidates.join(' or ')}. Write the one you mean in full.`);
}

export function unknownMember(type: string, name: string): Failure {
  return new Declined(`${type} has no member named '${name}'.`);
}

export function notAValue(text: string, kind: 'type' | 'method'): Failure {
  return new Declined(
    `'${text}' is a ${kind}, not a value. ${kind === 'type' ? 'Name a member of it' : 'Add () to call it'}.`,
  );
}

export function wrongKind(text: string, wanted: string): Failure {
  return new Declined(`'${text}' is not ${wanted}.`);
}

export function needsInstance(member: string): Failure {
  return new Declined(
    `'${member}' needs an instance, and there is none here: the code is static, or did not capture 'this'.`,
  );
}

export function noOperator(operator: string, types: readonly string[]): Failure {
  return new Declined(`The operator ${operator} cannot be applied to ${types.join(' and ')}. A cast may help.`);
}

export function noConversion(from: string, to: string, castExists = false): Failure {
  return new Declined(`C# cannot convert ${from} to ${to}${castExists ? ' without a cast' : ''}.`);
}

export function noTypeOfItsOwn(text: string): Failure {
  return new Declined(`'${text}' has no type of its own. Cast it to the type you mean.`);
}

export function noOverload(method: string, types: readonly string[]): Failure {
  return new Unsupported(
    `No overload of ${method} takes (${types.join(', ')}). ${compiledOnly('call extension methods')}`,
  );
}

export function ambiguousCall(method: string): Failure {
  return new Unsupported(`More than one overload of ${method} fits. Cast the arguments to choose one.`);
}

export function needsTypeArguments(method: string): Failure {
  return new Unsupported(`${compiledOnly('infer type arguments')} Here, write them out, as in ${method}<int>(…).`);
}

export function badConstant(text: string, exception: ArithmeticException): Failure {
  return new Declined(
    exception === 'DivideByZeroException'
      ? `'${text}' divides by a constant zero.`
      : `The constant '${text}' overflows its type. For integers, unchecked(…) lets it wrap.`,
  );
}

export type ArithmeticException = 'OverflowException' | 'DivideByZeroException';

export function throwsException(text: string, exception: string, reason?: string): Failure {
  return new Failure('program', `'${text}' throws System.${exception}${reason ? `: ${reason}` : ''}.`);
}

export function nullReceiver(text: string, receiver: string): Failure {
  return throwsException(text, 'NullReferenceException', `'${receiver}' is null`);
}

/** A member was sought in an object's runtime type in vain. That is no error where the object is never reached. */
export class RuntimeLookupFailure extends Failure {
  constructor(cause: Failure) {
    super(cause.blame, cause.message, { cause });
  }
}

export const notHere = (name: string): Failure =>
  new Failure('user', `The '${name}' at that place in the source is not one that the selected frame has.`);
