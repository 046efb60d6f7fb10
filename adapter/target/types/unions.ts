// The unions of C#. The compiler marks one, and gives it a constructor for each case and a `Value` for what it holds.
import { findMethod } from './members';
import type { Method, NamedType, Type } from './type';

export const isUnion = (type: Type): boolean =>
  type.kind === 'named' && type.hasAttribute('System.Runtime.CompilerServices.UnionAttribute');

export const unionValueGetter = (type: NamedType): Method | undefined =>
  isUnion(type) ? findMethod(type, 'get_Value', 0) : undefined;
