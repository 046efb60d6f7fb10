// Which statements tell the failing tests from the passing ones.
import type { Recording, SuspectLines } from '../messages/recording';
import type { Call } from './call';
import type { WatchedStatement } from './statements';
import type { WatchedMethod } from './watched-method';

const mostLikely = 3;

/** What may have run for a passing test, or has run outside any, counts as passing. */
function countsOf({ ranBy, unsureOf }: WatchedStatement, failed: Set<Call>): { failing: number; passing: number } {
  const isFailed = (owner: Call | undefined): boolean => owner !== undefined && failed.has(owner);
  return {
    failing: [...ranBy].filter(isFailed).length,
    passing: [...new Set([...ranBy, ...unsureOf])].filter((owner) => !isFailed(owner) && owner?.state !== 'running')
      .length,
  };
}

function groupsOf({ chosen, statements }: WatchedMethod, failed: Set<Call>): SuspectLines[] {
  const counted = statements.map((statement) => ({ statement, ...countsOf(statement, failed) }));
  const groups = new Map<string, SuspectLines>();
  const inOrder = counted.toSorted((one, other) => one.statement.point.line - other.statement.point.line);
  for (const { statement, failing, passing } of inOrder.filter((each) => each.failing > 0)) {
    const { path, point } = statement;
    const key = `${failing} ${passing} ${path}`;
    const group = groups.get(key) ?? { method: chosen.name, path, lines: [], failing, passing };
    groups.set(key, group);
    const isLineShared = counted.some((other) => other.statement.point.line === point.line && other.passing > passing);
    const place = isLineShared ? `${point.line}:${point.column}` : String(point.line);
    if (!group.lines.includes(place)) group.lines.push(place);
  }
  return [...groups.values()];
}

/** The code of the tests themselves is no suspect. */
export function suspectsIn(
  methods: WatchedMethod[],
  failed: Set<Call>,
  testCount: number,
): Pick<Recording, 'onlyFailing' | 'mostlyFailing'> {
  const canCompare = failed.size > 0 && failed.size < testCount;
  const groups = methods
    .filter(({ chosen }) => canCompare && !chosen.isInTestClass)
    .flatMap((method) => groupsOf(method, failed))
    .sort((one, other) => other.failing - one.failing || one.passing - other.passing);
  const onlyFailing = groups.filter(({ passing }) => passing === 0);
  // This is the order of the Ochiai coefficient.
  const score = ({ failing, passing }: SuspectLines): number => failing / Math.sqrt(failing + passing);
  const common = groups.filter(({ passing }) => passing > 0).sort((one, other) => score(other) - score(one));
  return { onlyFailing, mostlyFailing: onlyFailing[0]?.failing === failed.size ? [] : common.slice(0, mostLikely) };
}
