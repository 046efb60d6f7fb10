import path from 'node:path';
import { attempt } from '../../errors/failure';
import type { Import } from '../../metadata/portable-pdb';
import { stateMachineOfType } from '../../target/generated-names';
import { sequencePoints, statementAt } from '../../target/sequence-points';
import { namedPart, type Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import { Decimal } from '../../values/text/decimal';
import { quoteString } from '../../values/text/literals';
import { scalarName, type Value } from '../../values/value';
import type { Variable } from '../../values/variables';
import type { FrameDescription, FrameNames, VariableDescription } from './protocol';
import { declaredName, References } from './references';

const dynamicAttribute = 'System.Runtime.CompilerServices.DynamicAttribute';

/** The helper casts it to the constant's type. */
function literalOf(value: Value): string {
  if (value.isNull) return 'null';
  const name = scalarName(value.type);
  if (!name)
    return namedPart(value.type)?.primitive
      ? quoteString(value.text())
      : `${Decimal.fromBytes(value.bytes()).toString()}m`;
  const scalar = value.scalar();
  if (name !== 'float' && name !== 'double') return String(scalar);
  if (!Number.isFinite(scalar)) return `${Math.sign(Number(scalar)) || 0}d / 0`;
  return `${Object.is(scalar, -0) ? '-' : ''}${scalar}d`;
}

/** A primary constructor's parameter that the members use is a field. */
function capturedParameters(self: Value | undefined): Variable[] {
  return ((self && namedPart(self.type)?.fields) ?? []).flatMap((field) => {
    const [, name] = /^<(.+)>P$/.exec(field.name) ?? [];
    return self && name
      ? {
          name,
          value: self.fieldOf(field),
          declaration: { holder: self, type: field.definition.type, token: field.definition.token },
        }
      : [];
  });
}

/** A frame as it is described to the helper. Types are as they were declared, so a `T` is still a `T`. */
export class FrameView {
  readonly names: FrameNames;
  readonly references: References;
  private readonly values = new Map<string, Variable>();

  /** Only the variables that `isWanted` are described, so that one compilation serves many positions. */
  constructor(
    private readonly scope: Scope,
    isWanted: (name: string) => boolean,
  ) {
    const { method, offset } = scope.position;
    const { module, definition } = method;
    const written = (stateMachineOfType(module, definition.owner)?.kickoff ?? definition).name;
    const document = statementAt(sequencePoints(module, definition), offset)?.document;
    this.references = new References(scope.target, module);
    this.names = {
      home: declaredName(module),
      containingType: scope.containingType.definition.token,
      owner: definition.owner.token,
      method: definition.token,
      member: /^<(.+)>[bg]__/.exec(written)?.[1] ?? written,
      file: document && path.win32.basename(document.path),
      imports: scope.imports.map((each) => this.describeImport(each)),
      aliases: Object.fromEntries(module.pdb?.externAliases() ?? []),
      variables: this.variables(isWanted).flatMap((variable) => this.describeVariable(variable)),
    };
  }

  description(received: Set<string>): FrameDescription {
    return { ...this.names, ...this.references.list(received) };
  }

  valueOf(name: string): Value {
    const variable = this.values.get(name);
    if (!variable) throw new Error(`The helper was told of no variable ${name}`);
    return variable.value;
  }

  /** Fails for a variable that the place has and the frame has not. That says more than the error which it leads to. */
  requireValues(): void {
    for (const name of this.values.keys()) this.valueOf(name);
  }

  /** Those that were not wanted too. */
  declaredVariables(): { type: Type; value: Value }[] {
    return [...this.values.values(), ...this.scope.variables].flatMap(
      (variable) => attempt(() => ({ type: this.declaredType(variable), value: variable.value })) ?? [],
    );
  }

  private variables(isWanted: (name: string) => boolean): Variable[] {
    const { variables } = this.scope;
    const holders = new Set(variables.flatMap(({ declaration }) => declaration?.holder ?? []));
    const closures = [...holders].map((value, index) => ({ name: `__closure${index}`, value }));
    const named = [...variables, ...capturedParameters(this.scope.variable('this')?.value)];
    return [...named.filter(({ name }) => name === 'this' || isWanted(name)), ...closures];
  }

  private describeVariable(variable: Variable): VariableDescription[] {
    const { name, isConstant } = variable;
    if (this.values.has(name)) return [];
    this.values.set(name, variable);
    const value = attempt(() => variable.value);
    // One that a hover's place has and the frame has not still hides a member. It fails only if the code uses it.
    if (!value) return [{ name, type: { kind: 'dynamic' } }];
    const type = this.references.describe(this.declaredType(variable), value.tupleNames, this.dynamicFlags(variable));
    if (isConstant) return [{ name, type, constant: literalOf(value) }];
    // To assign to a copy would look as if it had worked.
    return [{ name, type, isReadOnly: name.startsWith('$') || attempt(() => value.place.address) === undefined }];
  }

  private declaredType({ name, value, declaration }: Variable): Type {
    const { types } = this.scope.target;
    const open = (type: Type): Type => (type.kind === 'named' ? types.named(type.module, type.definition) : type);
    if (!declaration) return name === 'this' || name.startsWith('__closure') ? open(value.type) : value.type;
    const { module, definition } = this.scope.position.method;
    const holder = declaration.holder && namedPart(open(declaration.holder.type));
    const declared = types.resolve(declaration.type, holder ?? types.method(module, definition));
    return declared.kind === 'byref' ? declared.target : declared;
  }

  private dynamicFlags({ declaration }: Variable): boolean[] {
    if (!declaration) return [];
    const { token, type, dynamicFlags = [] } = declaration;
    const attribute = token && this.scope.position.method.module.metadata.attribute(token, dynamicAttribute);
    const [listed = [true]] = attribute ? attribute.arguments : [dynamicFlags];
    // A `ref` has a flag of its own.
    return Array.isArray(listed) ? listed.slice(type.kind === 'byref' ? 1 : 0).map(Boolean) : [];
  }

  private describeImport(directive: Import): FrameNames['imports'][number] {
    const alias = 'alias' in directive ? directive.alias : undefined;
    if ('namespace' in directive) return { alias, namespace: directive.namespace };
    return { alias, type: this.references.describe(this.scope.position.method.resolve(directive.token)) };
  }
}
