import { type ChildProcess, execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { type Browser, chromium as playwright, type Page } from 'playwright-core';
import { temporaryDirectory } from '../support/paths';
import { descendantsOf, findProcess, kill } from '../support/processes';
import { chromium } from './tools';

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'extensions.ignoreRecommendations': true,
  'extensions.autoCheckUpdates': false,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'json.schemaDownload.enable': false,
  'files.autoSave': 'off',
};

/** VS Code as code-server serves it, with a profile of its own, in a browser that reaches only this machine. */
export class WebEditor {
  private readonly home = temporaryDirectory();
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  constructor(
    private readonly executable: string,
    settings: object = {},
  ) {
    const user = path.join(this.home, 'data', 'User');
    fs.mkdirSync(user, { recursive: true });
    fs.writeFileSync(path.join(user, 'settings.json'), JSON.stringify({ ...quietSettings, ...settings }));
  }

  /** Gives the folder that the extension is unpacked in. */
  async install(vsix: string): Promise<string> {
    await promisify(execFile)(this.executable, [...this.profile, '--install-extension', vsix], { env: this.env });
    const [{ location }] = JSON.parse(fs.readFileSync(path.join(this.home, 'extensions', 'extensions.json'), 'utf8'));
    return location.path;
  }

  /** Gives a blank page, and the address to send it to. */
  async start(...options: string[]): Promise<{ page: Page; host: string }> {
    const host = await this.serve(options);
    this.browser = await playwright.launch({
      executablePath: chromium,
      args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost', '--disable-quic'],
    });
    const page = await this.browser.newPage({ viewport: { width: 1280, height: 800 } });
    // Only a guard against a hang.
    page.setDefaultTimeout(180_000);
    return { page, host };
  }

  async stop(): Promise<void> {
    const pid = this.server?.pid;
    const processes = pid ? [findProcess(pid) ?? [], descendantsOf(pid)].flat() : [];
    await this.browser?.close();
    kill(processes);
  }

  /** code-server gives its own child ten seconds to start, which no option changes, and a busy machine takes longer. */
  private serve(options: string[], triesLeft = 10): Promise<string> {
    return this.serveOnce(options).catch((error: Error) => {
      if (triesLeft === 1 || !error.message.includes('error timed out')) throw error;
      return this.serve(options, triesLeft - 1);
    });
  }

  private serveOnce(options: string[]): Promise<string> {
    const local = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-proxy'];
    const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-getting-started-override'];
    const server = spawn(this.executable, [...this.profile, ...local, ...quiet, ...options], { env: this.env });
    this.server = server;
    return new Promise((resolve, reject) => {
      let printed = '';
      const read = (chunk: Buffer) => {
        printed += chunk;
        const host = /listening on http:\/\/([\d.]+:\d+)\//.exec(printed)?.[1];
        if (host) resolve(host);
      };
      server.stdout.on('data', read);
      server.stderr.on('data', read);
      server.on('error', reject).on('exit', () => reject(new Error(`code-server ended:\n${printed}`)));
    });
  }

  private get profile(): string[] {
    const places = { config: 'config.yaml', 'user-data-dir': 'data', 'extensions-dir': 'extensions' };
    return Object.entries(places).flatMap(([option, name]) => [`--${option}`, path.join(this.home, name)]);
  }

  private get env(): NodeJS.ProcessEnv {
    return {
      ...process.env,
      // conda-forge's wrapper takes the first Node on PATH, and needs the one beside it.
      PATH: `${path.dirname(fs.realpathSync(this.executable))}${path.delimiter}${process.env.PATH}`,
      XDG_DATA_HOME: this.home,
      EXTENSIONS_GALLERY: '{}',
      // Keeps a login shell's variables from replacing these.
      VSCODE_CLI: '1',
      // Within an editor's terminal, it would hand its work to that editor.
      VSCODE_IPC_HOOK_CLI: undefined,
    };
  }
}
