import { type ChildProcess, execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { type Browser, chromium as playwright, type Page } from 'playwright-core';
import { temporaryDirectory } from '../support/paths';
import { descendantsOf, findProcess, kill } from '../support/processes';
import { chromium } from './tools';

/** Those of code-server's command line, without their dashes. */
type Options = Record<string, boolean>;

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
    const profile = Object.entries(this.profile).flatMap(([option, place]) => [`--${option}`, place]);
    await promisify(execFile)(this.executable, [...profile, '--install-extension', vsix], { env: this.env });
    const [{ location }] = JSON.parse(fs.readFileSync(path.join(this.home, 'extensions', 'extensions.json'), 'utf8'));
    return location.path;
  }

  /** Gives a blank page, and the address to send it to. */
  async start(options: Options = {}): Promise<{ page: Page; host: string }> {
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

  /**
   * code-server is a supervisor and a server, and the first gives the second ten seconds to start, which a busy machine
   * overruns. So this process is the supervisor: it starts the server alone, and sends it the options as parsed.
   */
  private serve(options: Options): Promise<string> {
    const local = { auth: 'none', host: '127.0.0.1', port: 0, 'disable-proxy': true, 'proxy-domain': [] };
    const quiet = { 'disable-telemetry': true, 'disable-update-check': true, 'disable-getting-started-override': true };
    const own = { 'app-name': 'code-server', 'session-socket': path.join(this.home, 'session.sock'), _: [] };
    const server = spawn(this.executable, {
      env: { ...this.env, CODE_SERVER_PARENT_PID: String(process.pid) },
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    });
    this.server = server;
    server.send({ type: 'handshake', args: { ...this.profile, ...local, ...quiet, ...own, ...options } });
    return new Promise((resolve, reject) => {
      let printed = '';
      const read = (chunk: Buffer) => {
        printed += chunk;
        const host = /listening on http:\/\/([\d.]+:\d+)\//.exec(printed)?.[1];
        if (host) resolve(host);
      };
      server.stdout?.on('data', read);
      server.stderr?.on('data', read);
      server.on('error', reject).on('exit', () => reject(new Error(`code-server ended:\n${printed}`)));
    });
  }

  private get profile(): Record<string, string> {
    const at = (name: string) => path.join(this.home, name);
    return { config: at('config.yaml'), 'user-data-dir': at('data'), 'extensions-dir': at('extensions') };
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
