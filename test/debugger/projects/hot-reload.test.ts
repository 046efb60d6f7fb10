// When edits are applied, and to which kinds of launch. What an edit does is in test/debugger/hot-reload.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterTest, debug, eventually } from '../../support';
import { Agent } from '../../support/agent';
import { applied, applyChanges, EditableProject } from '../../support/editing';
import { folderWith } from '../../support/launching';
import { descendantsOf, kill, patienceMs } from '../../support/processes';
import { dotnet, projectIn } from '../../support/projects';
import { testProjects } from '../../support/test-projects';
import { attachTo } from '../../support/undebugged';

const counting = `var count = 1;
Console.WriteLine("né " + count); // @printing
Console.WriteLine(Environment.ProcessId);
Console.ReadLine(); // @waiting
Console.WriteLine(Text());
static string Text() => "old";
`;

function counter(text: string | Buffer = counting): EditableProject {
  const project = new EditableProject('Rounds');
  project.write('Rounds/Program.cs', text);
  return project;
}

describe('Hot Reload', () => {
  it('applies edits as they are saved, with onSave, whatever their encoding and line ends', async () => {
    const project = counter();
    const program = await project.start('Rounds', { launch: { hotReload: 'onSave' } });
    await program.waitForOutput('né 1');
    const changes = () => program.events('sharpstep/changes').filter(({ status }) => status === 'applied').length;
    const forms = [
      (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    ];
    for (const [index, form] of forms.entries()) {
      // As an editor saves that never leaves half a file.
      project.write('saving', form(counting.replace('old', `née ${index}`)));
      fs.renameSync(project.pathOf('saving'), project.pathOf('Rounds/Program.cs'));
      await program.waitUntil('the edit', () => changes() > index);
    }
    await program.client.request('sharpstep/input', { text: '\n' });
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /^née 1$/m);
  });

  for (const [name, launch, refusal] of [
    ['until asked, with manual', { hotReload: 'manual' }, undefined],
    ['with off', { hotReload: 'off' }, /"hotReload"/],
    ['in a Release build', { configuration: 'Release' }, /Debug/],
  ] as const) {
    it(`leaves the code alone ${name}`, async () => {
      const project = counter();
      const program = await project.start('Rounds', { breakAt: 'waiting', launch });
      await program.nextStop();
      project.edit('Rounds/Program.cs', 'old', 'new');
      if (refusal) assert.match(await applyChanges(program).then(JSON.stringify, String), refusal);
      await program.client.request('sharpstep/input', { text: '\n' });
      assert.equal(await program.runToEnd(), 0);
      assert.match(program.output.stdout, /^old$/m);
    });
  }

  it('goes on after the project was built again, by whatever else', async () => {
    const project = counter();
    const program = await project.start('Rounds', { breakAt: 'printing' });
    await program.nextStop();
    project.edit('Rounds/Program.cs', 'old', 'built');
    await dotnet(project.pathOf('Rounds'), 'build', '-p:OutDir=elsewhere/');
    project.edit('Rounds/Program.cs', 'built', 'new');
    await program.client.request('sharpstep/input', { text: '\n' });
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /^new$/m);
  });

  it('changes a single file', async () => {
    const handler = `[assembly: System.Reflection.Metadata.MetadataUpdateHandler(typeof(Handler))]
${counting}static class Handler { static void UpdateApplication(Type[] types) => Console.WriteLine("updated"); }`;
    const project = projectIn(folderWith({ 'count.cs': handler }));
    const [file] = project.sources;
    const program = await debug(project, { breakAt: 'printing', launch: { project: file } });
    fs.writeFileSync(file, handler.replace('né', 'to').replace('old', 'new'));
    await applied(program);
    await program.client.request('sharpstep/input', { text: '\n' });
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /^updated\nto 1\n\d+\nnew\n$/);
  });

  it('mends a test while it runs', async () => {
    const project = await testProjects['xUnit 2']();
    const launch = { project: project.directory, test: { filter: 'Fails' } };
    const program = await debug(project, { breakAt: 'assertion', launch });
    const file = path.join(project.directory, 'CartTests.cs');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('5, total); // @assertion', '4, total);'));
    assert.equal(await program.runToEnd(), 0);
  });

  it('lets an agent mend an edit that does not compile', async () => {
    const project = counter(counting.replace('Console.ReadLine()', 'count++'));
    const agent = await Agent.connect();
    const { path: sourceFile, line } = project.marker('printing');
    await agent.call('debug_launch', { projectPath: project.pathOf('Rounds'), breakpoints: [{ sourceFile, line }] });
    project.edit('Rounds/Program.cs', '"old"', 'missing');
    const { status, diagnostics } = await agent.call('debug_apply_changes');
    assert.deepEqual([status, diagnostics[0].code, diagnostics[0].line], ['failed', 'CS0103', 6]);
    project.edit('Rounds/Program.cs', 'missing', '"new"');
    project.edit('Rounds/Program.cs', 'var count', '// Moved\nvar count');
    const mended = await agent.call('debug_apply_changes');
    assert.deepEqual([mended.status, mended.location.line], ['applied', line + 1]);
    assert.match((await agent.call('debug_continue')).output, /^new$/m);
  });

  it('says at an attach that `dotnet watch` can apply no edits now', async () => {
    const project = counter(counting.replace('Console.ReadLine()', 'Thread.Sleep(-1)'));
    const env = { ...process.env, MSBUILDDISABLENODEREUSE: '1', UseSharedCompilation: 'false' };
    const watch = spawn('dotnet', ['watch', '--non-interactive'], { cwd: project.pathOf('Rounds'), env });
    afterTest(() => kill(descendantsOf(Number(watch.pid))));
    afterTest(() => watch.kill('SIGKILL'));
    let printed = '';
    watch.stdout.on('data', (chunk) => (printed += chunk));
    const pid = () => Number(/^\d+(?=\r?\n)/m.exec(printed)?.[0]);
    assert.ok(await eventually(() => pid() > 0, 3 * patienceMs), printed);
    const program = await attachTo(pid(), project, []);
    await program.waitUntil('the notice', () => program.output.console.includes('dotnet watch --no-hot-reload'));
  });
});
