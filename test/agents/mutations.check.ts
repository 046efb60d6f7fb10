// An agent that has only the bridge looks for faults that a script has put into a library. It never reads the source,
// and each of its calls follows from the answers before. SHARPSTEP_TEST_SEED picks other faults.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { newProject, sharpstep } from '../support';
import { Agent } from '../support/agent';
import { repositoryRoot } from '../support/paths';
import { withUnixLines } from '../support/platforms';
import { dotnet } from '../support/projects';
import { mutantsOf } from './mutants';

const fixture = path.join(repositoryRoot, 'test', 'fixtures', 'mutations');
const seed = Number(process.env.SHARPSTEP_TEST_SEED ?? 23);
const wanted = { faults: 6, calls: 3 };

interface Answer {
  calls: string[];
  tests: { failed: number; failures?: { name: string }[] };
  onlyFailing?: string[];
  mostlyFailing?: string[];
}

async function makeProjects(): Promise<{ projectPath: string; library: string }> {
  const [tests, folder] = [await newProject('xunit', 'Ledger.Tests'), await newProject('classlib', 'Ledger')];
  fs.copyFileSync(path.join(fixture, 'Ledger.Tests', 'LedgerTests.cs'), path.join(tests, 'UnitTest1.cs'));
  await dotnet(tests, 'add', 'reference', folder);
  return { projectPath: tests, library: path.join(folder, 'Class1.cs') };
}

const callOf = (line: string): string => line.replace(/^\[\w+\] |(?<=\)) (→|⇒|yielded|threw|caught|had|was|×).*/g, '');
const outcomeOf = (line: string): string => line.slice(callOf(line).length).replace(/ ×\d+$|(?<=threw \w+):.*/g, '');

/** Stands in for the agent's knowing what a method should give: the outcomes of each test's calls in the correct library. */
async function judgeFor(projectPath: string): Promise<(line: string, test: string) => boolean> {
  const run = await sharpstep(['trace', projectPath, '--test', '--calls']);
  assert.equal(await run.exitCode(), 0, run.stderr);
  const outcomes = new Map<string, string[]>();
  let current = '';
  for (const line of withUnixLines(run.stdout).split('\n')) {
    if (!line.startsWith(' ')) current = callOf(line);
    const key = `${current} ${callOf(line.trim())}`;
    outcomes.set(key, [...(outcomes.get(key) ?? []), outcomeOf(line.trim())]);
  }
  return (line, test) =>
    line !== test && outcomes.get(`${callOf(test)} ${callOf(line)}`)?.includes(outcomeOf(line)) === false;
}

/** The calls in a failing test whose outcome is wrong, though that of each call which they made is right. */
function faultsIn({ calls }: Answer, isWrong: (line: string, test: string) => boolean): string[] {
  let test = '';
  const rows = calls.map((line) => {
    const depth = line.search(/\S/);
    if (depth === 0) test = line;
    return { depth, text: line.trim(), isWrong: test.startsWith('[failed]') && isWrong(line.trim(), test) };
  });
  return rows.flatMap((row, index) => {
    const end = rows.findIndex(({ depth }, at) => at > index && depth <= row.depth);
    const inner = rows.slice(index + 1, end < 0 ? undefined : end);
    return row.isWrong && !inner.some((each) => each.isWrong || each.text.startsWith('…')) ? row.text : [];
  });
}

describe('an agent with the bridge alone', function () {
  this.timeout(20 * 60_000);

  it(`is shown the faulty method and its wrong value within ${wanted.calls} calls, for ${wanted.faults} mutations`, async () => {
    const { projectPath, library } = await makeProjects();
    const source = fs.readFileSync(path.join(fixture, 'Ledger', 'Ledger.cs'), 'utf8');
    fs.writeFileSync(library, source);
    const isWrong = await judgeFor(projectPath);
    const agent = await Agent.connect();
    const record = (filter: string): Promise<Answer> =>
      agent.call('debug_record', { projectPath, filter, timeoutMs: 600_000 });

    let found = 0;
    for (const mutant of mutantsOf(source, seed)) {
      fs.writeFileSync(library, mutant.source);
      const whole = await record('');
      // No test notices this one.
      if (whole.tests.failed === 0) continue;
      const filters = (whole.tests.failures ?? []).map(({ name }) => `FullyQualifiedName~${name.replace(/\(.*/, '')}`);
      let faults = faultsIn(whole, isWrong);
      let calls = 1;
      for (; faults.length === 0 && calls < wanted.calls && filters.length > 0; calls++) {
        faults = faultsIn(await record(filters.shift() ?? ''), isWrong);
      }
      const suspects = [...(whole.onlyFailing ?? []), ...(whole.mostlyFailing ?? [])];
      const rank = suspects.findIndex((line) => line.startsWith(`${mutant.method} `)) + 1;
      console.log(
        `      ${mutant.change}: ${calls} call(s), suspect ${rank || '-'} of ${suspects.length}: ${faults[0]}`,
      );
      assert.ok(faults[0]?.startsWith(`${mutant.method}(`), `${mutant.method}\n${JSON.stringify(whole, null, 1)}`);
      if (++found === wanted.faults) break;
    }
    assert.equal(found, wanted.faults);
  });
});
