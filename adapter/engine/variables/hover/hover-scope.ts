// A hover names something at its own place in the source, which need not be where the frame stands. A name there gets
// the frame's variable only if both places see the same declaration of it.
import { notHere } from '../../../errors/expressions';
import { attempt } from '../../../errors/failure';
import type { MethodDef } from '../../../metadata/definitions';
import type { IlOffset } from '../../../metadata/tokens';
import { Declarations } from '../../../target/declarations';
import { enclosingMember } from '../../../target/enclosing-methods';
import { userType } from '../../../target/generated-names';
import type { Module } from '../../../target/module';
import { comparePoints, endOf, type Point, type Statement } from '../../../target/sequence-points';
import { Method, type NamedType, namedPart } from '../../../target/types/type';
import { Scope } from '../../../values/scope';
import type { Variable } from '../../../values/variables';
import type { HoveredFile } from './hovered-file';
import { identifier, SourceContext } from './source-context';

/** The frame's variable, a member of the type around the place, or something that this frame does not have. */
type Meaning = 'variable' | 'member' | 'absent';

/** It hides a member of its name, and fails once an expression uses it. */
const absent = (name: string): Variable => ({
  name,
  get value(): never {
    throw notHere(name);
  },
});

class Hover {
  private readonly module: Module;
  private readonly ofFrame: Declarations;
  private readonly context: SourceContext | undefined;
  /** The innermost one that covers the place. */
  private readonly covering: Statement | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly file: HoveredFile,
    private readonly place: Point,
  ) {
    const { method, frame, offset } = scope.position;
    this.module = file.module;
    this.ofFrame = new Declarations(
      scope.target.types,
      method.module,
      method.definition,
      frame?.sourceOffset ?? offset,
    );
    this.context = file.isCSharp && file.text !== undefined ? new SourceContext(file.text, place) : undefined;
    const covering = file.statements.filter(
      (each) => comparePoints(each.point, place) <= 0 && comparePoints(place, endOf(each.point)) < 0,
    );
    // An initializer is compiled into each constructor.
    const innermost = covering.filter(({ point }) => comparePoints(point, covering.at(-1)?.point ?? point) === 0);
    this.covering = innermost.findLast((each) => this.isInFrame(each)) ?? innermost.at(-1);
  }

  scopeFor(names: readonly string[]): Scope {
    const { overlay, invoker, position } = this.scope;
    const [first = ''] = names;
    const role = this.context?.role ?? 'use';
    const site = role === 'member' ? undefined : this.siteOf(first, role === 'variable');
    const owner = this.ownerAt(site);
    const method = owner && this.methodAt(site, owner);
    if (role === 'foreign' || !method || (!site && role !== 'member')) throw notHere(first);

    const variables = names.flatMap((name): Variable | Variable[] => {
      const meaning = site ? this.meaningOf(name, site, role === 'variable' && name === first) : 'member';
      const own = meaning === 'variable' ? this.scope.variable(name) : undefined;
      if (meaning === 'member' || name === 'this') return [];
      return own ?? absent(name);
    });
    const self = this.scope.variable('this');
    const isOfOwner = namedPart(attempt(() => self?.value.actual.type) ?? owner)?.lineage.includes(owner);
    if (self && isOfOwner) variables.push(self.value.type === owner ? self : { ...self, value: self.value.at(owner) });
    const offset = site?.point.offset ?? (-1 as IlOffset);
    return new Scope(overlay, invoker, { method, offset, frame: position.frame, variables: () => variables });
  }

  /** For a file that has been edited, where a place says nothing: whether the name has one meaning in all of it. */
  isUnambiguous(name: string): boolean {
    const own = this.ofFrame.originOf(name);
    const origins = this.file.statements.map((each) => this.declarationsAt(each).originOf(name));
    const { lineage } = this.scope.containingType;
    const isMember = lineage.some(({ definition: { fields, properties } }) =>
      [...fields, ...properties].some((each) => each.name === name),
    );
    return origins.every((origin) => origin === undefined || origin === own) && !(own && isMember);
  }

  private meaningOf(name: string, around: Statement, isDeclared: boolean): Meaning {
    const lambda = this.context?.lambdaWith(name);
    const site = lambda && comparePoints(around.point, lambda.start) < 0 ? this.firstFrom(lambda.start) : around;
    // A lambda with no statements is an expression tree.
    if (!site || (lambda && comparePoints(site.point, lambda.end) >= 0)) return 'absent';
    const [here, inFrame] = [this.declarationsAt(site).originOf(name), this.ofFrame.originOf(name)];
    if (here !== undefined) return here === inFrame ? 'variable' : 'absent';
    // Range variables, an accessor's `field` and the like are declared in no scope of the PDB.
    if (inFrame === undefined && this.scope.variable(name)) return this.isInFrame(site) ? 'variable' : 'absent';
    // A Release build does without many of its locals.
    const isHidden = isDeclared || lambda || this.context?.hasVariable(name, this.module.isReleaseBuild);
    return isHidden ? 'absent' : 'member';
  }

  /** A declaration can come before its scope's first statement, as a parameter or the variable of a `case` does. */
  private siteOf(name: string, isDeclared: boolean): Statement | undefined {
    const { covering, context } = this;
    if (covering && (!isDeclared || this.declarationsAt(covering).originOf(name))) return covering;
    const next = this.firstFrom(this.place);
    if (context) return next && context.isInHeader && context.endsBefore(next.point) ? undefined : (next ?? covering);
    const previous = this.file.statements.findLast(({ point }) => comparePoints(point, this.place) < 0);
    return previous?.method === next?.method ? next : undefined;
  }

  private firstFrom(point: Point): Statement | undefined {
    const later = this.file.statements.filter((each) => comparePoints(each.point, point) >= 0);
    const first = later.filter((each) => comparePoints(each.point, later[0]?.point ?? point) === 0);
    return first.find((each) => this.isInFrame(each)) ?? first[0];
  }

  /** With the type arguments that the frame has for it. */
  private ownerAt(site: Statement | undefined): NamedType | undefined {
    const { containingType, target } = this.scope;
    const name = this.context?.typeName;
    const definition = site
      ? userType(this.bodyOf(site).owner)
      : name && target.types.definitions.named(name, this.module)?.type;
    if (!definition) return undefined;
    const actual = attempt(() => this.scope.variable('this')?.value.actual.type);
    const known = [containingType, ...(namedPart(actual ?? containingType)?.lineage ?? [])];
    return known.find((type) => type.definition === definition) ?? target.types.named(this.module, definition);
  }

  /** A scope has its type and its usings from a method. */
  private methodAt(site: Statement | undefined, owner: NamedType): Method | undefined {
    const { method } = this.scope.position;
    if (site && this.isInFrame(site)) return method;
    const body = site ? this.bodyOf(site) : owner.definition.methods[0];
    if (!body || body.owner === owner.definition) return body && new Method(owner, body);
    const isSameMember = enclosingMember(this.module, body) === enclosingMember(method.module, method.definition);
    return this.scope.target.types.method(this.module, body, isSameMember ? method.typeArgs : owner.args);
  }

  private bodyOf({ method }: Statement): MethodDef {
    return this.module.metadata.method(method);
  }

  private isInFrame(site: Statement): boolean {
    return this.bodyOf(site) === this.scope.position.method.definition;
  }

  private declarationsAt(site: Statement): Declarations {
    return new Declarations(this.scope.target.types, this.module, this.bodyOf(site), site.point.offset);
  }
}

/** Where the name stands on the line. A client gives the start of the expression, or the place of the pointer. */
function placeOfName(text: string, name: string, { line, column }: Point): Point | undefined {
  const words = [...(text.split(/\r\n|[\r\n\u0085\u2028\u2029]/)[line - 1] ?? '').matchAll(identifier)];
  const columns = words.filter(([word]) => word === name).map(({ index }) => index + 1);
  const found = columns.findLast((each) => each <= column) ?? columns[0];
  return found === undefined ? undefined : { line, column: found };
}

/** What the names of an expression mean at a place in a file. It fails where they cannot be the frame's. */
export function hoverScope(scope: Scope, expression: string, file: HoveredFile | undefined, pointed: Point): Scope {
  const words = expression
    .replace(/"(?:[^"\\]|\\.)*"/g, '')
    .replace(new RegExp(String.raw`\.\s*@?${identifier.source}`, 'gu'), (word, at: number, all: string) =>
      all[at - 1] === '.' ? word : '',
    );
  const names = [...new Set(words.match(identifier) ?? [])];
  const [first] = names;
  if (first === undefined) return scope;
  if (!file) throw notHere(first);
  const place = file.text === undefined ? pointed : placeOfName(file.text, first, pointed);
  const hover = new Hover(scope, file, place ?? pointed);
  if (place && !file.isChanged) return hover.scopeFor(names);
  const isFramesFile = file.statements.some(
    ({ method }) => file.module.metadata.method(method) === scope.position.method.definition,
  );
  if (isFramesFile && names.every((name) => hover.isUnambiguous(name))) return scope;
  throw notHere(first);
}
