/** Arranges a project's tests as the view shows them: by target framework, class, method and row. */
import { frameworkUnrunnable } from '../../adapter/errors/extension';
import type { KnownTest, Place, ProjectTests } from './project-tests';

export interface OutlineNode {
  /** It keeps its results for as long as this stays. So a row's is its text, and not an id that counts rows. */
  id: string;
  label: string;
  description?: string;
  problem?: string;
  place?: Place;
  /** Set on the node that stands for all of a target framework. */
  framework?: string;
  /** How the launch key `test` chooses it. A node without one cannot be run alone. */
  choice?: { names: string[] } | { ids: string[] } | 'all';
  /** The test whose result it shows. */
  test?: KnownTest;
  children: OutlineNode[];
}

/** The project's own node, less its id, label and place. */
export function outlineOf(project: ProjectTests, projectName = ''): Omit<OutlineNode, 'id' | 'label'> {
  const { frameworks, problem } = project;
  const contents = (framework: string) => ({
    framework,
    choice: 'all' as const,
    problem: project.problemOf(framework),
    children: new Arrangement(project, projectName).of(project.testsOf(framework)),
  });
  if (frameworks.length < 2) {
    const only = contents(frameworks[0]?.name ?? '');
    return { ...only, problem: problem ?? only.problem };
  }
  const children = frameworks.map(({ name, isRunnable }) => ({
    id: name,
    label: name,
    ...(isRunnable ? contents(name) : { description: frameworkUnrunnable, children: [] }),
  }));
  return { choice: 'all', problem, children };
}

function groupsOf<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** xUnit puts the class first, and can be set to write spaces for underscores. */
function shortNameOf({ name, className, method = '' }: KnownTest): string {
  if (name === undefined) return method;
  const loosely = (text: string): string => text.replace(/[+_ ]/g, '.');
  const prefixes = className ? [className, className.replace(/.*\./, '')].map((each) => loosely(`${each}.`)) : [];
  const prefix = prefixes.find((each) => loosely(name).startsWith(each));
  return name.slice(prefix?.length).trim() || name;
}

function placeInBuild({ location }: KnownTest): Place | undefined {
  if (!location) return undefined;
  const { path, line, endLine = line } = location;
  const at = (line: number, character: number) => ({ line: Math.max(0, line - 1), character });
  return { path, range: { start: at(line, 0), end: at(endLine, 1000) } };
}

class Arrangement {
  private readonly top: OutlineNode[] = [];
  private readonly classes = new Map<string, OutlineNode>();

  constructor(
    private readonly project: ProjectTests,
    private readonly projectName: string,
  ) {}

  of(tests: KnownTest[]): OutlineNode[] {
    for (const [className, ofClass] of groupsOf(tests, (test) => test.className ?? '')) {
      const siblings = className ? this.classNode(className, ofClass[0] ?? {}).children : this.top;
      for (const [method, rows] of groupsOf(ofClass, (test) => test.method ?? '')) {
        for (const node of method ? [this.methodNode(className, method, rows)] : rowNodes(rows)) siblings.push(node);
      }
    }
    return this.top;
  }

  private classNode(name: string, sample: KnownTest): OutlineNode {
    const known = this.classes.get(name);
    if (known) return known;
    const [, outer = '', separator, label = name] = /^(.*)(\+)(.+)$/s.exec(name) ?? /^(.*)(\.)(.+)$/s.exec(name) ?? [];
    const path = sample.declaringClass ? undefined : sample.location?.path;
    const place = this.project.placeOf(name) ?? (path ? { path } : undefined);
    // The side bar is narrow, and most namespaces begin with their project's name.
    const namespace = `${outer}.`.startsWith(`${this.projectName}.`) ? outer.slice(this.projectName.length + 1) : outer;
    const description = separator === '.' ? namespace : undefined;
    const node = { id: name, label, description, place, choice: { names: [name] }, children: [] };
    this.classes.set(name, node);
    (separator === '+' ? this.classNode(outer, sample).children : this.top).push(node);
    return node;
  }

  private methodNode(className: string, method: string, tests: KnownTest[]): OutlineNode {
    const [first = {}] = tests;
    const id = `${className}.${method}`;
    const place = this.project.placeOf(`${first.declaringClass ?? className}.${method}`) ?? placeInBuild(first);
    const node = { id, label: method, place, choice: { names: [id] } };
    const name = shortNameOf(first);
    const isBare = (test: KnownTest): boolean => [method, `${method}()`].includes(shortNameOf(test));
    const hasArguments = first.hasRows ?? (name.startsWith(method) && /^ ?[(<]/.test(name.slice(method.length)));
    if (tests.length === 1 && !first.fixture && (isBare(first) || !hasArguments))
      return { ...node, label: isBare(first) ? method : name, test: first, children: [] };

    // A theory whose rows only a run can tell is listed as one test, which is then the method itself.
    const others = tests.filter((test) => test !== first);
    const isWhole = others.length > 0 && others.every((test) => test.id === first.id && test.name !== first.name);
    const rows = rowNodes(tests, place).slice(isWhole ? 1 : 0);
    return { ...node, ...(isWhole && { test: first }), children: rows };
  }
}

/** In a side bar, a name of this length would leave no room for the arguments that tell rows apart. */
const longName = 16;

const isRepeatOf = (label: string, method = ''): boolean =>
  method.length > longName && label.length > method.length && label.startsWith(method);

/** The editor would put a mark for each row in the margin of its method, so a row has no range. */
function rowNodes(tests: KnownTest[], ofMethod?: Place): OutlineNode[] {
  const byId = groupsOf(tests, ({ id = '' }) => id);
  const seen = new Map<string, number>();
  return tests.map((test) => {
    const label = shortNameOf(test);
    const text = [test.fixture, label].filter(Boolean).join(' ').replaceAll('\0', '\\0');
    // Rows may read alike, as when their arguments print alike.
    const ordinal = (seen.get(text) ?? 0) + 1;
    seen.set(text, ordinal);
    const isAlone = test.id !== undefined && byId.get(test.id)?.length === 1;
    return {
      id: `${text} ${ordinal}`,
      label: isRepeatOf(label, test.method) ? `…${label.slice(test.method?.length)}` : label,
      description: test.fixture,
      place: ofMethod ? { path: ofMethod.path } : placeInBuild(test),
      choice: test.id && isAlone ? { ids: [test.id] } : undefined,
      test,
      children: [],
    };
  });
}
