// Stands in for VS Code's executable: takes the arguments of @vscode/test-electron, and runs the tests in code-server.
import { parseArgs } from 'node:util';
import { WebEditor } from './web-editor';

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ strict: false });
  const [codeServer, folder] = positionals;
  const editor = new WebEditor(codeServer);
  try {
    const { page, host } = await editor.start({ 'disable-workspace-trust': true });
    let exit: (code: number) => void;
    const exited = new Promise<number>((resolve, reject) => {
      exit = resolve;
      page.on('crash', () => reject(new Error('The browser crashed.')));
    });
    await page.exposeFunction('codeAutomationExit', (code: number) => exit(code));
    await page.exposeFunction('codeAutomationLog', (_level: string, parts: unknown[]) => console.log(...parts));
    const payload = ['extensionDevelopmentPath', 'extensionTestsPath'].map((name) => [
      name,
      `vscode-remote://${host}${values[name]}`,
    ]);
    await page.goto(`http://${host}/?${new URLSearchParams({ folder, payload: JSON.stringify(payload) })}`);
    return await exited;
  } finally {
    await editor.stop();
  }
}

void main().then(process.exit);
