// Which methods a recording watches.
import { attempt } from '../../errors/failure';
import type { MethodDef, TypeDef } from '../../metadata/definitions';
import { platform } from '../../platform';
import { memberName, type StateMachine, stateMachineOfType, userType } from '../../target/generated-names';
import { methodName } from '../../target/method-names';
import type { Module } from '../../target/module';
import { sequencePoints } from '../../target/sequence-points';
import { isTestMethod } from '../modules/test-frameworks';
import type { RecordingParts } from './parts';

export interface Chosen {
  module: Module;
  /** The method that has the statements. */
  body: MethodDef;
  machine: StateMachine | undefined;
  /** Such as `Cart.Add`. */
  name: string;
  /** For a test, its name as runners have it. */
  testName: string | undefined;
  isInTestClass: boolean;
  /** For a lambda or a local function, the method that it is written in, named as a test would be. */
  writtenIn: string | undefined;
  /** A test is watched even if it is not included, to tell whose calls the others are. */
  isIncluded: boolean;
}

const generated = 'System.Runtime.CompilerServices.CompilerGeneratedAttribute';
/** Source generators and packages put code into the user's assembly. */
const notWritten = /\/(obj|\.nuget)\//;

const withSlashes = (file: string): string => platform.paths.foldCase(file.replaceAll('\\', '/'));
export const withoutArity = (name: string): string => name.replace(/`\d+/g, '');

export class Selection {
  private readonly matched = new Set<string>();
  private readonly testClasses = new WeakMap<TypeDef, boolean>();

  constructor(
    private readonly parts: RecordingParts,
    private readonly include: string[],
  ) {}

  get unmatched(): string[] {
    return this.include.filter((name) => !this.matched.has(name));
  }

  methodsIn(module: Module): Chosen[] {
    const methods = [...module.metadata.typeDefs()].flatMap((type) => type.methods);
    return methods.flatMap((body) => attempt(() => this.choose(module, body)) ?? []);
  }

  private choose(module: Module, body: MethodDef): Chosen | undefined {
    const { userCode, sources, target } = this.parts;
    const point = sequencePoints(module, body).find(({ hidden }) => !hidden);
    if (!point || !userCode.isShown(module, body)) return undefined;
    // The accessors of an automatic property have nothing to tell.
    if (body.isSpecialName && module.metadata.attribute(body.token, generated)) return undefined;
    const file = sources.fileOf(module, point.document).path;
    if (notWritten.test(file.replaceAll('\\', '/'))) return undefined;

    const ofType = stateMachineOfType(module, body.owner);
    const machine = ofType?.moveNext === body ? ofType : undefined;
    const declared = machine?.kickoff ?? body;
    const method = target.types.method(module, declared);
    const fullName = methodName(method, 'full').replace(/<.*?>+/g, '');
    const names = this.include.filter((name) => fits(name, module, file, fullName));
    for (const name of names) this.matched.add(name);
    const isIncluded = this.include.length === 0 || names.length > 0;
    const isTest = isTestMethod(module, declared);
    if (!isIncluded && !isTest) return undefined;
    const name = methodName(method, 'bare');
    const { member, inner } = memberName(declared.name);
    return {
      module,
      body,
      machine,
      name:
        declared.name === '.ctor'
          ? `new ${name.replace(/\.[^.]+$/, '')}`
          : declared.name === '.cctor'
            ? `static ${name}`
            : name,
      testName: isTest ? withoutArity(`${declared.owner.fullName}.${declared.name}`) : undefined,
      isInTestClass: this.hasTests(module, userType(body.owner)),
      writtenIn: inner && withoutArity(`${userType(body.owner).fullName}.${member}`),
      isIncluded,
    };
  }

  private hasTests(module: Module, type: TypeDef): boolean {
    const has = this.testClasses.get(type) ?? type.methods.some((method) => isTestMethod(module, method));
    this.testClasses.set(type, has);
    return has;
  }
}

/** A name is a run of whole parts of the file's path, or of the method's full name. */
function fits(name: string, module: Module, file: string, fullName: string): boolean {
  if (name === module.name || name === module.assemblyName) return true;
  if (`.${fullName}.`.includes(`.${name.replace(/<.*>/, '').replaceAll('+', '.')}.`)) return true;
  const isPath = /[\\/]|\.(cs|fs|vb|razor|cshtml)$/i.test(name);
  return isPath && `/${withSlashes(file)}/`.includes(`/${withSlashes(name).replace(/^\.?\/|\/$/g, '')}/`);
}
