import { needsCompiler } from '../errors/expressions';
import { NotInitialised } from '../errors/values';
import type { Import } from '../metadata/portable-pdb';
import type { IlOffset } from '../metadata/tokens';
import type { Frame } from '../target/frame';
import { userType } from '../target/generated-names';
import type { Target } from '../target/target';
import { isShared } from '../target/types/inference';
import type { Field, Method, NamedType, Type } from '../target/types/type';
import type { Invoker } from './invoker';
import type { Overlay } from './overlay';
import { staticValue } from './static-value';
import type { Value } from './value';
import { scopesAt, type Variable } from './variables';

/** A position in a method: a frame's, or where a suspended async method waits. */
export interface Position {
  readonly method: Method;
  readonly offset: IlOffset;
  /** A frame of the thread whose thread statics are meant. */
  readonly frame: Frame | undefined;
  readonly variables: () => Variable[];
}

/** What names mean at one position in the program. */
export class Scope {
  private knownVariables: readonly Variable[] | undefined;

  constructor(
    readonly overlay: Overlay,
    readonly invoker: Invoker,
    readonly position: Position,
  ) {}

  get target(): Target {
    return this.overlay.target;
  }

  /** `this`, arguments, locals, and pseudo-variables such as `$exception`. */
  get variables(): readonly Variable[] {
    return (this.knownVariables ??= this.position.variables());
  }

  /** The type in whose source the code was written, which is never a closure or a state machine. */
  get containingType(): NamedType {
    const { owner, module, typeArgs } = this.position.method;
    const definition = userType(owner.definition);
    return this.target.types.named(module, definition, typeArgs.slice(0, definition.genericParameters.length));
  }

  /** The usings in force, innermost first. Their tokens are those of the method's module. */
  get imports(): readonly Import[] {
    return scopesAt(this.position.method, this.position.offset).at(-1)?.imports ?? [];
  }

  /** The same names, with getters and methods run in another way. */
  withInvoker(invoker: Invoker): Scope {
    if (invoker === this.invoker) return this;
    return new Scope(this.overlay, invoker, { ...this.position, variables: () => [...this.variables] });
  }

  variable(name: string): Variable | undefined {
    return this.variables.find((variable) => variable.name === name);
  }

  typeParameter(name: string): Type | undefined {
    const { definition, methodArgs, typeArgs } = this.position.method;
    const indexIn = (parameters: readonly { name: string }[]): number =>
      parameters.findLastIndex((parameter) => parameter.name === name);
    const type =
      methodArgs[indexIn(definition.genericParameters)] ?? typeArgs[indexIn(definition.owner.genericParameters)];
    if (type && isShared(type)) throw needsCompiler(`${name}, which this optimized code does not keep`);
    return type;
  }

  /** A static field or a constant. */
  staticField(field: Field): Value {
    return staticValue(this.overlay, field, this.position.frame);
  }

  /** The same as code would read it: after its type's static constructor, where the program has yet to run that. */
  readStatic(field: Field): Value {
    const value = this.staticField(field);
    try {
      value.place.read(0);
      return value;
    } catch (error) {
      if (error instanceof NotInitialised) return this.invoker.initialised(field);
      throw error;
    }
  }
}
