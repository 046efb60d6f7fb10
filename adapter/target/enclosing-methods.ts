// Finds the method in which a lambda or a local function was written. Neither metadata nor the PDB records that, so it
// is inferred from how their source lines nest.
import type { MethodDef, TypeDef } from '../metadata/definitions';
import type { IlRange, SequencePoint } from '../metadata/portable-pdb';
import { bodyOf, isClosureType, memberName, stateMachineOfType, userType } from './generated-names';
import type { Module } from './module';
import { byStart, covers, extentOf, sequencePoints, type Span } from './sequence-points';

/** A place in the code of a method, a lambda or a local function. */
export interface CodeSite {
  /** The method that has the IL: the `MoveNext` of an async method or an iterator. */
  readonly body: MethodDef;
  readonly isWithin: (range: IlRange) => boolean;
}

export const siteAt = (body: MethodDef, offset: number): CodeSite => ({
  body,
  isWithin: ({ start, end }) => start <= offset && offset < end,
});

const visiblePoints = (module: Module, body: MethodDef): SequencePoint[] =>
  sequencePoints(module, body).filter(({ hidden }) => !hidden);

const methodsUnder = (type: TypeDef): MethodDef[] => [
  ...type.methods,
  ...type.nested.filter(isClosureType).flatMap(methodsUnder),
];

/** For a state machine's `MoveNext`, its kickoff method: the one that the user declared. */
export const kickoffOf = (module: Module, body: MethodDef): MethodDef =>
  stateMachineOfType(module, body.owner)?.kickoff ?? body;

function findEnclosing(module: Module, own: MethodDef): CodeSite | undefined {
  const { member, inner } = memberName(kickoffOf(module, own).name);
  const ownPoints = inner ? visiblePoints(module, own) : [];
  const document = ownPoints[0]?.document;
  const span = extentOf(ownPoints.filter((point) => point.document === document));
  if (!span) return undefined;
  // The name of a Visual Basic lambda does not tell its member.
  const relatives = methodsUnder(userType(own.owner)).filter(
    ({ name }) => !member || memberName(name).member === member,
  );
  const members = relatives.filter(({ name }) => !memberName(name).inner);

  const candidates = relatives.flatMap((relative): { around: Span; site: CodeSite }[] => {
    const body = bodyOf(module, relative.token);
    const points =
      body === own.latest ? [] : visiblePoints(module, body).filter((point) => point.document === document);
    const statement = points
      .filter((point) => covers(point, span))
      .toSorted(byStart)
      .at(-1);
    if (statement) return [{ around: statement, site: siteAt(body, statement.offset) }];
    // A local function is a statement with no code of its own, and may come before or after all that has some.
    const extent = extentOf(points);
    const isOnlyMember = inner !== 'lambda' && members.length === 1 && members[0] === relative;
    if (!member || !extent || !(isOnlyMember || covers(extent, span))) return [];
    const isWithin = ({ start, end }: IlRange): boolean => {
      const inRange = points.filter(({ offset }) => start <= offset && offset < end);
      return inRange.length === points.length || covers(extentOf(inRange), span);
    };
    return [{ around: isOnlyMember ? { ...extent, line: 0 } : extent, site: { body, isWithin } }];
  });
  return candidates.toSorted((left, right) => byStart(left.around, right.around)).at(-1)?.site;
}

const known = new WeakMap<MethodDef, readonly CodeSite[]>();

/** The outermost first. None for a method that is no lambda or local function, or without a PDB. */
export function enclosingSites(module: Module, body: MethodDef): readonly CodeSite[] {
  let sites = module.pdb ? known.get(body) : [];
  if (!sites) {
    // A damaged PDB can put two methods inside each other.
    known.set(body, []);
    const site = findEnclosing(module, body);
    known.set(body, (sites = site ? [...enclosingSites(module, site.body), site] : []));
  }
  return sites;
}

/** The method, accessor or constructor in whose source this code is, as far as that can be told. */
export const enclosingMember = (module: Module, body: MethodDef): MethodDef =>
  kickoffOf(module, enclosingSites(module, bodyOf(module, body.token))[0]?.body ?? body);
