/**
 * Finds the method of a test in its assembly. Runners differ in what they say of it, and a name alone cannot be taken
 * apart: F# allows dots and parentheses in one, and NUnit puts arguments, or any text, in place of a method's.
 */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../errors/failure';
import type { MethodDef, TypeDef } from '../../metadata/definitions';
import { lazy, memo } from '../../metadata/memo';
import { PeImage } from '../../metadata/pe-image';
import { PortablePdb } from '../../metadata/portable-pdb';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import { isFile } from '../files';
import type { RunnerTest, TestCase } from './test-case';

const mostBaseClasses = 50;

/** Each start of a name that ends before a dot, as it is written and without arguments and type arguments. */
function* prefixesOf(name: string): Generator<{ written: string; plain: string }> {
  let plain = '';
  let depth = 0;
  for (const { 0: token, index } of `${name}.`.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|`\d+|./gs)) {
    if (token === '.' && depth === 0) yield { written: name.slice(0, index), plain };
    if (token === '(' || token === '<' || token === '[') depth++;
    else if (token === ')' || token === '>' || token === ']') depth = Math.max(0, depth - 1);
    else if (depth === 0 && !token.startsWith('`')) plain += token;
  }
}

const plainName = (name: string): string => [...prefixesOf(name)].at(-1)?.plain ?? name;
const classNameOf = ({ fullName }: TypeDef): string => fullName.replace(/`\d+/g, '');

/** Read whole, as on Windows an open file would keep the next build from replacing it. */
class Assembly {
  readonly image: PeImage;

  constructor(private readonly file: string) {
    const bytes = readFileSync(file);
    this.image = new PeImage({ read: (offset, length) => bytes.subarray(offset, offset + length) });
  }

  readonly types = lazy(
    () => new Map([...this.image.metadata.typeDefs()].map((type) => [plainName(type.fullName), type])),
  );

  private readonly pdb = lazy(() => {
    const beside = this.file.replace(/\.\w+$/, '.pdb');
    const bytes = this.image.embeddedPdb() ?? (isFile(beside) ? readFileSync(beside) : undefined);
    return bytes && attempt(() => new PortablePdb(bytes));
  });

  /** The code of an async method is in its state machine, and that of an F# `task` in a closure. Both are named after it. */
  readonly locate = memo((method: MethodDef): TestCase['location'] => {
    const isMachine = ({ name }: TypeDef): boolean =>
      name.startsWith(`<${method.name}>d__`) || name.replace(/^VB\$StateMachine_\d+(?=_)/, '') === `_${method.name}`;
    const pointsOf = ({ token }: MethodDef) =>
      this.pdb()
        ?.sequencePoints(token)
        .filter(({ hidden }) => !hidden) ?? [];
    const own = pointsOf(method);
    const { nested } = method.owner;
    const closures = nested.filter(({ name }) => name.startsWith(`${method.name.replaceAll('.', '-')}@`));
    const parts = own.length > 0 ? closures : [...closures, ...nested.filter(isMachine).slice(0, 1)];
    const all = [...own, ...parts.flatMap(({ methods }) => methods.flatMap(pointsOf))];
    const points = all.filter(({ document }) => document === all[0]?.document);
    const line = Math.min(...points.map((point) => point.line));
    const endLine = Math.max(...points.map((point) => point.endLine));
    return points[0] && { path: points[0].document.path, line, endLine };
  });
}

interface Declared<T> {
  assembly: Assembly;
  definition: T;
}

export class TestMethods {
  constructor(private readonly file: string) {}

  describe<T extends RunnerTest>({ isNameFull = false, ...test }: T): Omit<T, 'isNameFull'> & TestCase {
    return { ...test, ...attempt(() => this.find(test, isNameFull)) };
  }

  private find(test: TestCase, isNameFull: boolean): TestCase | undefined {
    const assembly = this.open(this.file);
    const fullName = test.fullyQualifiedName ?? test.name;
    const prefix = [...prefixesOf(fullName)].slice(0, -1).findLast(({ plain }) => assembly?.types().has(plain));
    const type = prefix && assembly?.types().get(prefix.plain);
    if (!assembly || !prefix || !type) return undefined;

    const rest = fullName.slice(prefix.written.length + 1);
    const methods = this.methodsOf(type);
    const isAt = ({ assembly, definition }: Declared<MethodDef>): boolean => {
      const [own, given] = [assembly.locate(definition), test.location];
      return !!own && own.path === given?.path && own.line <= given.line && given.line <= (own.endLine ?? 0);
    };
    const exact = methods.filter(({ definition }) => definition.name === rest);
    const named = exact.length > 0 ? exact : methods.filter(({ definition }) => definition.name === plainName(rest));
    const method = named.find(isAt) ?? named[0] ?? methods.find(isAt);
    const owner = method?.definition.owner;
    return {
      ...test,
      ...(isNameFull && { name: rest }),
      className: classNameOf(type),
      method: method?.definition.name,
      ...(owner && owner !== type && { declaringClass: classNameOf(owner) }),
      ...(/[(<]/.test(prefix.written) && { fixture: prefix.written.slice(type.namespace.length).replace(/^\./, '') }),
      location: method?.assembly.locate(method.definition) ?? test.location,
    };
  }

  private readonly open = memo((file: string) => (isFile(file) ? new Assembly(file) : undefined));

  /** Its own, and then those that it inherits. */
  private readonly methodsOf = memo((type: TypeDef): Declared<MethodDef>[] => {
    const assembly = this.open(this.file);
    const lineage = assembly ? [{ assembly, definition: type }] : [];
    for (const heir of lineage) {
      const base = heir.definition.baseType;
      const found = base && lineage.length < mostBaseClasses && this.resolve(heir.assembly, base);
      if (found) lineage.push(found);
    }
    return lineage.flatMap(({ assembly, definition }) =>
      definition.methods.filter(({ isSpecialName }) => !isSpecialName).map((each) => ({ assembly, definition: each })),
    );
  });

  /** A base class of another project lies in an assembly beside this one. */
  private resolve(assembly: Assembly, token: Token): Declared<TypeDef> | undefined {
    const { metadata } = assembly.image;
    if (tableOf(token) === Table.TypeDef) return { assembly, definition: metadata.typeDef(token) };
    if (tableOf(token) === Table.TypeSpec) {
      const generic = metadata.typeSpec(token);
      return generic.kind === 'named' ? this.resolve(assembly, generic.token) : undefined;
    }
    const { name, namespace, scope } = metadata.typeRef(token);
    if (tableOf(scope) !== Table.AssemblyRef) {
      const outer = tableOf(scope) === Table.TypeRef ? this.resolve(assembly, scope) : undefined;
      const definition = outer?.definition.nested.find((nested) => nested.name === name);
      return outer && definition && { assembly: outer.assembly, definition };
    }
    const other = this.open(path.join(path.dirname(this.file), `${metadata.assemblyRef(scope).name}.dll`));
    const definition = other?.image.metadata.findType(namespace, name);
    return other && definition && { assembly: other, definition };
  }
}
