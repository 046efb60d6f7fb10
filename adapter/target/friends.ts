import { attempt } from '../errors/failure';
import { Table, tokenOf } from '../metadata/tokens';
import type { Module } from './module';

const friendAttribute = 'System.Runtime.CompilerServices.InternalsVisibleToAttribute';

const friends = new WeakMap<Module, string[]>();

function readFriends({ metadata }: Module): string[] {
  return metadata
    .attributes(tokenOf(Table.Assembly, 1))
    .flatMap((attribute) => (attribute.typeName === friendAttribute ? attribute.arguments : []))
    .map((name) => String(name).replace(/,.*/s, '').trim().toLowerCase());
}

/** Whether code in `user` may use the internal members of `owner`, as `InternalsVisibleTo` allows. */
export function seesInternals(user: Module, owner: Module): boolean {
  if (user === owner) return true;
  const names = friends.get(owner) ?? attempt(() => readFriends(owner)) ?? [];
  friends.set(owner, names);
  return names.includes(user.assemblyName.toLowerCase());
}
