// Holds what the variables view shows for each public property to what the program computes for it afterwards.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import fs from 'node:fs';
import path from 'node:path';
import { debug, type DebugOptions } from './debug';
import { compile, type Fixture } from './fixtures';
import { repositoryRoot, temporaryDirectory } from './paths';
import type { Program } from './program';
import type { Project } from './projects';

interface Member {
  index: number;
  type: string;
  name: string;
  thrown: string | null;
}

export interface Finding {
  /** Such as `Uri.Host`. */
  member: string;
  /** An automatic property is `stored`. */
  kind: 'getter' | 'stored' | 'ToString';
  /** Whether it needs a click. */
  isLazy: boolean;
  shown: string;
  actual: string;
}

type Seen = Pick<Finding, 'kind' | 'isLazy' | 'shown'>;

const textOf = ({ value, type }: Pick<Dap.Variable, 'value' | 'type'>): string =>
  // The declared type differs: the program's answers are held as objects.
  value === 'null' || value.startsWith('<')
    ? value
    : `${value} as ${/\{(.*)\}$/.exec(type ?? '')?.[1] ?? type?.replace(/\?$/, '')}`;

const hover = (program: Program, expression: string) => program.evaluate(expression, { context: 'hover' });

/** A busy machine can use up the time of one request, which says nothing of the getters. They are asked for singly. */
export async function expandPatiently(
  program: Program,
  parent: { variablesReference: number },
): Promise<Dap.Variable[]> {
  const rows = await program.expand(parent);
  for (const [start, { value }] of rows.entries()) {
    if (/took too long|…/.test(value)) [rows[start]] = await program.expand(parent, { start, count: 1 });
  }
  return rows;
}

async function look(program: Program, index: number): Promise<Map<string, Seen>> {
  const rows = await expandPatiently(program, await hover(program, `subjects[${index}], raw, hidden`));
  const seen = new Map<string, Seen>();
  for (const { name, presentationHint: hint, ...row } of rows) {
    seen.set(name, { kind: hint?.kind === 'property' ? 'getter' : 'stored', isLazy: !!hint?.lazy, shown: textOf(row) });
  }
  const text = await hover(program, `subjects[${index}].ToString()`).then(
    ({ result, type }) => ({ isLazy: false, shown: textOf({ value: result, type }) }),
    (error: Error) => ({ isLazy: true, shown: error.message }),
  );
  return seen.set('ToString()', { kind: 'ToString', ...text });
}

/** A fixture by its name, or a project that has `Survey.cs` in it. It hands its objects to `Survey.Run`. */
export async function survey(subject: string | Project, options: DebugOptions = {}): Promise<Finding[]> {
  const isFixture = typeof subject === 'string';
  const own = isFixture ? [await compile('interpreter/Survey', { library: true })] : [];
  const report = path.join(temporaryDirectory(), 'members.json');
  const program = await debug(subject, {
    compile: { ...options.compile, references: [...own, ...(options.compile?.references ?? [])] },
    breakAt: ['before', 'after'],
    launch: {
      ...(isFixture ? {} : { project: subject.directory }),
      args: [report],
      expressionEvaluationOptions: { allowToString: false },
      ...options.launch,
    },
  });
  const count = Number(await program.valueOf('subjects.Length'));
  const seen: Map<string, Seen>[] = [];
  for (let index = 0; index < count; index++) seen.push(await look(program, index));

  await program.continue();
  const answers: Dap.Variable[][] = [];
  for (const row of await program.childVariables('answers')) answers.push(await expandPatiently(program, row));
  return (JSON.parse(fs.readFileSync(report, 'utf8')) as Member[]).map(({ index, type, name, thrown }) => {
    const answer = answers[index].find((row) => row.name === `["${name}"]`);
    return {
      member: `${type}.${name}`,
      ...(seen[index].get(name) ?? { kind: 'getter', isLazy: true, shown: 'no row' }),
      actual: answer ? textOf(answer) : `<throws ${thrown}>`,
    };
  });
}

/** Those that show without a click, and not as the program computes them. */
export const wrongOnes = (findings: Finding[]): string[] =>
  findings
    .filter(({ isLazy, shown, actual }) => !isLazy && shown !== actual)
    .map(({ member, shown, actual }) => `${member} shows ${shown}, and is ${actual}`);

/** Assemblies that were built elsewhere, to compile a fixture against. */
export function prebuilt(dlls: string[]): Fixture[] {
  // All in the folder of a reference is copied beside the fixture.
  const directory = path.join(repositoryRoot, 'build', 'prebuilt', path.basename(dlls[0], '.dll'));
  fs.mkdirSync(directory, { recursive: true });
  return dlls.map((source) => {
    const dll = path.join(directory, path.basename(source));
    fs.copyFileSync(source, dll);
    const marker = (): never => {
      throw new Error(`${dll} has no source, and so no markers.`);
    };
    return { name: path.basename(dll, '.dll'), dll, directory, sources: [], markers: [], marker };
  });
}
