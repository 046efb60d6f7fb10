import type { Node } from 'web-tree-sitter';
import { declaredTypes, parameterTypesOf, typeParameterCountOf } from './declared-types';
import { childrenOf, hasModifier, simpleNameOf } from './syntax';

const returnTypes = /^(.*[.:])?(void|int|Int32|Task(<(int|(.*\.)?Int32)>)?)$/;
const argumentsType = /^((.*[.:])?[Ss]tring\??\[\]\??)?$/;

/** The first top-level statement, beside which the compiler ignores any `Main`; or else each `Main` that it would accept. */
export function entryPoints(root: Node): Node[] {
  const types = declaredTypes(root);
  const statement = childrenOf(root).find(({ type }) => type.endsWith('_statement'));
  // A statement after a type is not top-level code, but a member that a stray brace has left outside.
  if (statement && types.every(({ node }) => node.startIndex > statement.startIndex)) return [statement];
  return types.flatMap((type) => (type.typeParameterCount > 0 ? [] : type.methods.filter(isMain)));
}

function isMain(method: Node): boolean {
  return (
    simpleNameOf(method) === 'Main' &&
    hasModifier(method, 'static') &&
    typeParameterCountOf(method) === 0 &&
    returnTypes.test(method.childForFieldName('returns')?.text.replace(/\s/g, '') ?? '') &&
    argumentsType.test(parameterTypesOf(method).join())
  );
}
