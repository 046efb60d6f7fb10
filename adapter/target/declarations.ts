// Which declaration each name refers to at a place in the source, by the language's scoping rules. Closure objects
// alone cannot tell: they also lead to variables that an inner one shadows, and they hold no constants.
import { attempt } from '../errors/failure';
import type { FieldDef, MethodDef, TypeDef } from '../metadata/definitions';
import type { IlRange, LocalConstant } from '../metadata/portable-pdb';
import type { TypeSignature } from '../metadata/signatures';
import { Table, tableOf } from '../metadata/tokens';
import { type CodeSite, enclosingSites, kickoffOf, siteAt } from './enclosing-methods';
import { FieldUses } from './field-uses';
import { roleOf } from './generated-variables';
import { instructionsOf } from './instructions';
import { scopeOfUses } from './merged-closures';
import type { Module } from './module';
import { sectionOf } from './switch-sections';
import type { Types } from './types/types';

interface NamedConstant extends LocalConstant {
  /** Whether an enclosing method declares it. */
  readonly isOuter: boolean;
}

/** With neither optional field, it is a local or a parameter that is not captured. */
interface Declaration {
  /** Tells it from other declarations of its name. */
  origin: string;
  constant?: NamedConstant;
  captured?: FieldDef;
}

const wholeMethod = { start: 0, end: Infinity } as IlRange;
const trueScopes = new WeakMap<FieldDef, IlRange | undefined>();

export class Declarations {
  /** For each field of a state machine that is a hoisted local: whether it is in scope, where that is known. */
  readonly hoisted = new Map<FieldDef, boolean>();
  private readonly byName = new Map<string, Declaration>();
  /** The closures in scope, each with the method that creates it. */
  private readonly closures = new Map<TypeDef, MethodDef>();

  constructor(
    private readonly types: Types,
    private readonly module: Module,
    private readonly body: MethodDef,
    offset: number,
  ) {
    for (const site of [...enclosingSites(module, body), siteAt(body, offset)]) this.addSite(site);
  }

  get constants(): NamedConstant[] {
    return [...this.byName.values()].flatMap(({ constant }) => constant ?? []);
  }

  /** The same for two places that see the same declaration. Nothing where the name is no local's or parameter's. */
  originOf(name: string): string | undefined {
    return this.byName.get(name)?.origin;
  }

  /** Whether the name of this captured variable refers to it here, rather than to another declaration. */
  isMeant(field: FieldDef): boolean {
    const role = roleOf(field.name);
    if (!role) return false;
    const declared = this.byName.get(role.name);
    if (declared?.captured === field) return true;
    if (role.scope === undefined) return !this.closures.has(field.owner);
    // An optimized switch expression has no sequence points that tell its arms apart. But a lambda uses only the
    // variables of its own arm.
    return (
      this.closures.get(field.owner) !== this.body && new FieldUses(this.types, this.module, field).isIn(this.body)
    );
  }

  private addSite(site: CodeSite): void {
    const { module } = this;
    const { body, isWithin } = site;
    const kickoff = kickoffOf(module, body);
    for (const parameter of kickoff.parameters)
      if (parameter.name) this.byName.set(parameter.name, { origin: this.originIn(body) });

    if (kickoff !== body) this.addHoisted(site);
    const scopes = attempt(() => module.debugInfoOf(body).scopes(body.token))?.filter(isWithin) ?? [];
    const locals = (scopes.length > 0 && module.image.methodBody(body)?.locals) || [];
    for (const scope of scopes) {
      for (const { name, slot } of scope.variables) this.addLocal(site, name, locals[slot], scope);
      for (const constant of scope.constants) {
        this.byName.set(constant.name, {
          origin: this.originIn(body, scope),
          constant: { ...constant, isOuter: body !== this.body },
        });
      }
    }
  }

  private addHoisted(site: CodeSite): void {
    if (!this.module.pdb) return;
    const { body } = site;
    const scopes = attempt(() => this.module.debugInfoOf(body).hoistedScopes(body.token));
    for (const field of body.owner.fields) {
      const role = roleOf(field.name);
      // In a Release build, the number in a closure field's name is no index of a hoisted scope, and the PDB has no
      // scope for it.
      const isUnscoped = role?.kind === 'closure' && this.module.isReleaseBuild;
      if (role?.scope === undefined || !(scopes || isUnscoped)) continue;
      const listed = isUnscoped ? wholeMethod : scopes?.[role.scope];
      const stated = listed && listed.start === listed.end ? this.catchBlockOf(body, field) : listed;
      const isOutermost =
        isUnscoped && this.definitionOf(field.type)?.fields.some((each) => this.isParameter(body, each));
      const scope = isOutermost
        ? stated
        : stated && this.scopeAround(site, field, stated, isUnscoped ? scopeOfUses : sectionOf);
      this.hoisted.set(field, scope !== undefined);
      if (scope) this.addLocal(site, field.name, field.type, scope);
    }
  }

  private addLocal(site: CodeSite, compiled: string, type: TypeSignature | undefined, scope: IlRange): void {
    const role = roleOf(compiled);
    if (role?.kind === 'variable') this.byName.set(role.name, { origin: this.originIn(site.body, scope) });
    const closure = role?.kind === 'closure' ? this.definitionOf(type) : undefined;
    if (!closure) return;
    this.closures.set(closure, site.body);
    // Only the current method's scopes need narrowing: a lambda that can see a merged closure lies inside the inner
    // block.
    const mayBeMerged = site.body === this.body && this.module.pdb !== undefined && this.module.isReleaseBuild;
    for (const field of closure.fields) {
      const captured = roleOf(field.name);
      if (captured?.kind !== 'variable') continue;
      const narrow =
        captured.scope !== undefined ? sectionOf : mayBeMerged && !this.isParameter(site.body, field) && scopeOfUses;
      if (narrow && !this.scopeAround(site, field, scope, narrow)) continue;
      const origin = this.isParameter(site.body, field) ? this.originIn(site.body) : `${this.module.id} ${field.token}`;
      this.byName.set(captured.name, { origin, captured: field });
    }
  }

  /** Without a scope, that of a parameter. */
  private originIn(body: MethodDef, scope?: IlRange): string {
    return `${this.module.id} ${body.token} ${scope?.start} ${scope?.end}`;
  }

  private definitionOf(type: TypeSignature | undefined): TypeDef | undefined {
    return type?.kind === 'named' && tableOf(type.token) === Table.TypeDef
      ? this.module.metadata.typeDef(type.token)
      : undefined;
  }

  /** A captured parameter is in scope throughout, and the method's own copy of it is out of date. */
  private isParameter(body: MethodDef, captured: FieldDef): boolean {
    const name = roleOf(captured.name)?.name;
    return kickoffOf(this.module, body).parameters.some((parameter) => parameter.name === name);
  }

  /** The PDB has an empty scope for the variable of a catch clause with a filter. This finds the real one. */
  private catchBlockOf(body: MethodDef, field: FieldDef): IlRange | undefined {
    const uses = new FieldUses(this.types, this.module, field);
    const code = instructionsOf(this.module, body);
    for (const { filterStart: start, handlerStart, handlerEnd: end } of this.module.image.methodBody(body)?.handlers ??
      []) {
      if (start === undefined) continue;
      if (code.some((each) => start <= each.offset && each.offset < handlerStart && uses.isAt(body, each)))
        return { start, end };
    }
    return undefined;
  }

  /**
   * The field's true scope, if the site is in it. `stated` is the PDB's scope for the field or its closure, which
   * `narrow` corrects.
   */
  private scopeAround(
    { body, isWithin }: CodeSite,
    field: FieldDef,
    stated: IlRange,
    narrow: typeof sectionOf,
  ): IlRange | undefined {
    if (!isWithin(stated) || !this.module.pdb) return undefined;
    if (!trueScopes.has(field)) {
      trueScopes.set(
        field,
        attempt(() => narrow(this.types, this.module, body, field, stated)),
      );
    }
    const scope = trueScopes.get(field);
    return scope && isWithin(scope) ? scope : undefined;
  }
}
