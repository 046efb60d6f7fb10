// The Testing view, where only the window shows it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { platform } from '../../../adapter/platform';
import { newProject } from '../../support/projects';
import { repositoryRoot } from '../../support/paths';
import { assertAllEnd, descendantsOf, eventually, patienceMs, type SeenProcess } from '../../support/processes';
import { Workbench } from '../workbench';

const argumentsOf = ({ pid }: SeenProcess) => platform.processes.find(pid)?.argv ?? [];

/** The adapter of the session, and all that it has started. */
function processesOfSession(): SeenProcess[] {
  const adapters = descendantsOf(process.pid).filter((each) => argumentsOf(each).at(-1) === 'dap');
  return adapters.flatMap((adapter) => [adapter, ...descendantsOf(adapter.pid)]);
}

export function testingView(editor: () => { page: Page; host: string }): void {
  describe('the Testing view', () => {
    let folder: string;
    let workbench: Workbench;
    const inView = (selector: string) => editor().page.locator(`.test-explorer ${selector}`);
    const button = (name: RegExp) => editor().page.locator('.sidebar').getByRole('button', { name }).first();

    async function runAndCancel(isUnderWay: () => boolean): Promise<void> {
      await button(/^Run Tests/).dispatchEvent('click');
      assert.ok(await eventually(isUnderWay, 3 * patienceMs));
      await inView('.monaco-list-row .codicon-modifier-spin').first().waitFor();
      const started = processesOfSession();
      await button(/^Cancel Test Run/).click();
      await assertAllEnd(started);
      await inView('.codicon-modifier-spin').first().waitFor({ state: 'hidden' });
      assert.equal(await editor().page.locator('.monaco-dialog-box, .notification-toast .codicon-error').count(), 0);
    }

    it('builds nothing before the folder is trusted, and then has the runner list its tests', async () => {
      folder = await newProject('xunit', 'Slow.Tests');
      fs.copyFileSync(
        path.join(repositoryRoot, 'test', 'fixtures', 'test-runs', 'Hangs.cs'),
        path.join(folder, 'UnitTest1.cs'),
      );
      workbench = await Workbench.open(editor().page, editor().host, folder);
      await editor().page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
      assert.deepEqual(await workbench.commandsNamed('Test: Refresh'), []);
      await workbench.trustFolder();
      const icon = editor()
        .page.locator('.activitybar')
        .getByRole('tab', { name: /^Testing/ });
      await icon.waitFor();
      assert.ok(!fs.existsSync(path.join(folder, 'obj')));

      await icon.click();
      for (const name of ['Slow.Tests', 'Hangs']) {
        const row = inView('.monaco-list-row').filter({ hasText: name });
        await row.locator('.monaco-tl-twistie.collapsed').click();
      }
      await inView('.monaco-list-row').filter({ hasText: 'Never ends' }).waitFor();
    });

    it('ends the runner and the host when Cancel is clicked', async () => {
      await runAndCancel(() => fs.existsSync(path.join(folder, 'bin', 'Debug', 'began')));
    });

    it('ends the build when Cancel is clicked', async () => {
      const command = 'node -e &quot;setTimeout(Object, 600000)&quot;';
      const stall = `<Target Name="Stall" BeforeTargets="Restore"><Exec Command="${command}" /></Target>`;
      fs.writeFileSync(path.join(folder, 'Directory.Build.targets'), `<Project>${stall}</Project>`);
      await runAndCancel(() => processesOfSession().some((each) => argumentsOf(each)[1] === '-e'));
    });
  });
}
