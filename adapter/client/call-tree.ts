// A recording as lines of text, for a terminal or an agent.
import type { NamedValue, RecordedCall, Recording, SuspectLines } from './protocol';

interface Node {
  call: RecordedCall;
  children: Node[];
  /** With all that it called. */
  size: number;
  /** Where not all fit, the lowest are shown. */
  rank: number;
  isSuspect: boolean;
  /** Whether it is a suspect or has thrown, or has called one that is or has. */
  leadsOn: boolean;
}

export interface CallTree {
  lines: string[];
  /** How many calls are not shown. */
  omitted: number;
}

/** Of more calls of one method by one caller, only the first and the last are shown. */
const repeats = { most: 24, first: 15, last: 5 };
const deepestIndent = 30;
const mostNamed = 3;
const mostFailedTests = 4;

const pairs = (values: NamedValue[], between: string): string =>
  values.map(({ name, value }) => name + between + value).join(', ');

function textOf({ call, children }: Node): string {
  // An exception is told in full where it began.
  const brief = (text: string): string =>
    children.some((child) => child.call.threw === text) ? text.replace(/:.*/s, '') : text;
  const outcomes = [
    call.caught && `caught ${call.caught.map(brief).join(' | ')}`,
    call.yielded && `yielded ${call.yielded.value}`,
    call.result && `→ ${call.result.value}`,
    call.changed && `⇒ ${pairs(call.changed, ' = ')}`,
    call.threw !== undefined && `threw ${brief(call.threw)}`,
    call.unfinished && (call.unfinished === 'running' ? 'had not returned' : 'was not watched to its end'),
    call.times && `×${call.times}`,
  ];
  const verdict = call.test ? `[${call.test}] ` : '';
  return [`${verdict}${call.method}(${pairs(call.arguments, ': ')})`, ...outcomes].filter(Boolean).join(' ');
}

/** In the order of `calls`, so that each comes after its caller. */
function nodesOf({ calls, onlyFailing, mostlyFailing }: Recording): { roots: Node[]; all: Node[] } {
  const suspects = new Set([...onlyFailing, ...mostlyFailing].map(({ method }) => method));
  const roots: Node[] = [];
  const open: Node[] = [];
  const all = calls.map((call) => {
    const node: Node = { call, children: [], size: 0, rank: 0, isSuspect: suspects.has(call.method), leadsOn: false };
    (open[call.depth - 1]?.children ?? roots).push(node);
    return (open[call.depth] = node);
  });
  for (const node of all.toReversed()) {
    node.size = (node.call.times ?? 1) * node.children.reduce((sum, { size }) => sum + size, 1);
    node.leadsOn = node.isSuspect || node.call.threw !== undefined || node.children.some(({ leadsOn }) => leadsOn);
  }
  return { roots, all };
}

/** A call ranks behind its caller, the further the more often that has made it, and less so on the way to a fault. */
function rankAmong(siblings: Node[], base: number): void {
  const byMethod = new Map<string, Node[]>();
  for (const node of siblings) {
    const same = byMethod.get(node.call.method) ?? [];
    byMethod.set(node.call.method, same);
    same.push(node);
  }
  for (const same of byMethod.values()) {
    let leads = 0;
    let throws = 0;
    same.forEach((node, index) => {
      const fromEnd = same.length - 1 - index;
      const isAmongFirstThrows = node.call.threw !== undefined && throws++ < repeats.last;
      const isFolded =
        same.length > repeats.most && index >= repeats.first && fromEnd >= repeats.last && !isAmongFirstThrows;
      const distance = isAmongFirstThrows
        ? 0.01 * throws
        : node.leadsOn
          ? 0.01 + 0.3 * Math.min(leads++, fromEnd)
          : 1 + 0.5 * Math.min(index, fromEnd + 1);
      node.rank = isFolded ? Infinity : base + distance;
    });
  }
}

/** Failing tests come first, the shortest first, and then those that have not ended. Beside them, one passing test is enough to compare with. */
function rankRoots(roots: Node[]): Node[] {
  rankAmong(roots, 0);
  const having = (verdict: string | undefined): Node[] => roots.filter(({ call }) => call.test === verdict);
  const [failed, passed] = [
    [...having('failed').sort((one, other) => one.size - other.size), ...having('unfinished')],
    having('passed'),
  ];
  if (failed.length === 0) return roots;
  // The rows of one theory tend to fail alike.
  const firsts = failed.filter((node) => failed.find(({ call }) => call.method === node.call.method) === node);
  const inOrder = [...new Set([...firsts, ...failed])];
  inOrder.forEach((node, index) => (node.rank = index < mostFailedTests ? index : Infinity));
  for (const node of passed) node.rank = passed.length === 1 ? mostFailedTests : Infinity;
  for (const node of having(undefined))
    node.rank = failed.length + passed.length > 2 && !node.leadsOn ? Infinity : node.rank + mostFailedTests;
  return [...inOrder, ...roots.filter((node) => !failed.includes(node))];
}

function render(roots: Node[], isShown: (node: Node) => boolean): CallTree {
  const tree: CallTree = { lines: [], omitted: 0 };
  // No recursion, as the program's may be thousands deep.
  const pending: { siblings: Node[]; next: number }[] = [{ siblings: roots, next: 0 }];
  for (let level = pending.at(-1); level; level = pending.at(-1)) {
    const depth = pending.length - 1;
    const indent = '  '.repeat(Math.min(depth, deepestIndent)) + (depth > deepestIndent ? `[${depth}] ` : '');
    const skipped: Node[] = [];
    let node;
    while ((node = level.siblings[level.next++]) && !isShown(node)) skipped.push(node);
    if (skipped.length > 0) {
      const count = skipped.reduce((sum, { call }) => sum + (call.times ?? 1), 0);
      const names = [...new Set(skipped.map(({ call }) => call.method))];
      const named = names.slice(0, mostNamed).join(', ') + (names.length > mostNamed ? ' and others' : '');
      tree.lines.push(`${indent}… ${count} ${count === 1 ? 'call' : 'calls'} of ${named}`);
      tree.omitted += skipped.reduce((sum, { size }) => sum + size, 0);
    }
    if (!node) pending.pop();
    else {
      tree.lines.push(indent + textOf(node));
      pending.push({ siblings: node.children, next: 0 });
    }
  }
  return tree;
}

/** With as many of the calls as fit into `room` characters of JSON. */
export function callTree(recording: Recording, room = Infinity): CallTree {
  const { roots: inOrder, all } = nodesOf(recording);
  const roots = rankRoots(inOrder);
  for (const node of all) rankAmong(node.children, node.rank);
  const ranked = all.filter(({ rank }) => rank < Infinity).sort((one, other) => one.rank - other.rank);
  const withFirst = (count: number): CallTree => {
    const shown = new Set(ranked.slice(0, count));
    return render(roots, (node) => shown.has(node));
  };
  const fits = ({ lines }: CallTree): boolean => JSON.stringify(lines).length <= room;
  const whole = withFirst(ranked.length);
  if (fits(whole)) return whole;
  let [fitting, tooMany] = [1, ranked.length];
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (fits(withFirst(middle))) fitting = middle;
    else tooMany = middle;
  }
  return withFirst(fitting);
}

export const rangesText = (ranges: [number, number][]): string =>
  ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');

/** `name` shortens the path. */
export function suspectText(
  { method, path, lines, failing, passing }: SuspectLines,
  name: (path: string) => string,
): string {
  const others = passing > 0 ? ` and ${passing} passing` : '';
  return `${method} at ${name(path)}:${lines.join(', ')} (run by ${failing} failing${others})`;
}
