// Links suspended calls into chains, from the innermost call out to its last caller, and counts the equal ones.
import type { Address } from '../../target/memory';
import type { ModuleParts } from '../modules/parts';
import { type CallerRow, callersOf, cutMarker, deepestChain, endMarker, isMain } from './callers';
import { type AwaitingRow, isFramework, label, type LabelRow } from './rows';

interface Chain {
  /** Of the first that was found. */
  rows: CallerRow[];
  count: number;
  isUserCode: boolean;
}

interface Link {
  row: AwaitingRow;
  caller?: Link;
  /** What stands in place of a caller. */
  ending: LabelRow[];
  isAwaitingAnother?: boolean;
  isInChain?: boolean;
}

const linksPerReport = 512;
const forkMarker = label('Forks: several await this call, and each has a chain of its own');
const circleMarker = label('Deadlock: these calls await each other');

function link(parts: ModuleParts, calls: AwaitingRow[], report: (fraction: number) => void): Link[] {
  const byAddress = new Map<Address, Link>(calls.map((row) => [row.call.address, { row, ending: [] }]));
  const links = [...byAddress.values()];
  for (const [index, each] of links.entries()) {
    if (index % linksPerReport === 0) report(index / links.length);
    const callers = callersOf(parts.target, each.row.call);
    const [first, ...others] = callers.filter((caller) => caller.kind === 'awaiting');
    if (others.length > 0) each.ending = [forkMarker];
    else if (first) each.caller = byAddress.get(first.call.address);
    else if (callers.length > 0) each.ending = callers.filter((caller) => caller.kind === 'label');
    else each.ending = endMarker(parts, each.row.call);
    if (each.caller) each.caller.isAwaitingAnother = true;
  }
  return links;
}

function rowsFrom(start: Link): CallerRow[] {
  for (let next: Link | undefined = start; next && !next.isInChain; next = next.caller) next.isInChain = true;
  const rows: CallerRow[] = [];
  for (let next = start; ; next = next.caller) {
    rows.push(next.row);
    if (!next.caller) return [...rows, ...next.ending];
    if (rows.includes(next.caller.row)) return [...rows, circleMarker];
    if (rows.length === deepestChain) return [...rows, cutMarker];
  }
}

function keyOf(row: CallerRow): string {
  if (row.kind === 'label') return row.name;
  const { owner, definition, methodArgs } = row.call.body;
  return [owner.id, definition.token, ...methodArgs.map(({ id }) => id), row.offset].join(':');
}

/** The user's come first, and among equals the most frequent. */
export function chainsOf(parts: ModuleParts, calls: AwaitingRow[], report: (fraction: number) => void): Chain[] {
  const isUsers = (row: CallerRow): boolean =>
    row.kind === 'awaiting' && parts.userCode.isUserModule(row.call.method.module);
  const chains = new Map<string, Chain>();
  const add = (start: Link): void => {
    const rows = rowsFrom(start);
    const key = rows.map(keyOf).join();
    const chain = chains.get(key) ?? { rows, count: 0, isUserCode: rows.some(isUsers) };
    chain.count++;
    chains.set(key, chain);
  };
  const links = link(parts, calls, report);
  for (const each of links) if (!each.isAwaitingAnother) add(each);
  // A circle has no innermost call.
  for (const each of links) if (!each.isInChain) add(each);
  // In a Release build no code counts as the user's, and yet theirs is to come before the framework's.
  const isOwn = (row: CallerRow): boolean =>
    row.kind === 'awaiting' && !isFramework(row.call.method.module, parts.userCode);
  const rank = ({ isUserCode, rows }: Chain): number => Number(isUserCode) + Number(rows.some(isOwn));
  // A host's `Main` waits for the end of the program, which is seldom what the user is looking for.
  const isWork = ({ rows }: Chain): number =>
    Number(rows.some((row) => row.kind === 'awaiting' && isOwn(row) && !isMain(row.call)));
  return [...chains.values()].sort((a, b) => rank(b) - rank(a) || b.count - a.count || isWork(b) - isWork(a));
}
