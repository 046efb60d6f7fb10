import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { EditableProject } from '../../support/editing';
import { freePort } from '../../support/launching';
import { eventually, patienceMs } from '../../support/processes';
import { Workbench } from '../workbench';

export function hotReload(editor: () => { page: Page; host: string }): void {
  it("changes a running web app's next answer with the toolbar's button, and offers a restart where that cannot", async () => {
    const { page, host } = editor();
    const project = new EditableProject('Site');
    const url = `http://127.0.0.1:${await freePort()}`;
    const launch = { project: '${workspaceFolder}/Web', args: ['--urls', url, '--Logging:LogLevel:Default=None'] };
    const configurations = [{ type: 'sharpstep', request: 'launch', name: 'Web', ...launch }];
    project.write('.vscode/launch.json', JSON.stringify({ configurations }));
    const workbench = await Workbench.open(page, host, project.directory);
    await page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
    await workbench.trustFolder();
    assert.ok(await eventually(async () => (await workbench.commandsNamed('Sharpstep:')).length > 0));
    await workbench.runCommand('Debug: Start Debugging');
    await page.locator('.debug-toolbar').waitFor();
    await workbench.runCommand('Focus on Debug Console View');

    const visitor = await page.context().browser()!.newPage();
    const answer = async () => (await visitor.goto(`${url}/hello`))?.text();
    // Not with the browser, which asks again by itself for a page that has failed.
    const product = () => fetch(`${url}/product`).then((response) => response.text(), String);
    const serves = (text: string) => eventually(async () => (await product()) === text, 3 * patienceMs);
    assert.ok(await serves('{"price":120}'));
    assert.equal(await answer(), 'Hello 1');

    /** The button saves the file too. */
    async function typeAndApply(file: string, line: number, text: string): Promise<void> {
      await workbench.goTo(file, line);
      await page.keyboard.insertText(text);
      await page.locator('.debug-toolbar .codicon-flame').dispatchEvent('click');
    }
    await typeAndApply('Program.cs', project.marker('greeting').line, 'if (visit > 0) return "Welcome " + visit;');
    await page.locator('.repl .monaco-list-row', { hasText: 'Applied the changes' }).waitFor();
    assert.equal(await answer(), 'Welcome 2');

    await typeAndApply('Catalog.cs', 5, 'public virtual int Stock => 0;');
    const button = (name: string) => page.locator('.notification-toast').getByRole('button', { name, exact: true });
    await button('Restart').waitFor();
    await workbench.runCommand('Problems: Focus on Problems View');
    await page.locator('.markers-panel .monaco-list-row', { hasText: /Hot Reload/ }).waitFor();
    await button('Restart').dispatchEvent('click');
    assert.ok(await serves('{"stock":0,"price":120}'));
    assert.equal(await answer(), 'Welcome 1');
    await visitor.close();
    await workbench.runCommand('Debug: Stop');
    await page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
  });
}
