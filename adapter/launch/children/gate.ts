// Where a program's children wait at their start. native/gate/gate.h says how they come to.
//
// Whoever connects begins with the line `wait SECRET PID` or `debug SECRET PID`. The first is a child, which waits until the
// connection closes. So it cannot outwait this process, however that ends. The second is that child's adapter.
import type { Server, Socket } from 'node:net';
import { platform } from '../../platform';
import { type Environment, variable } from '../environment';
import { Lines } from '../lines';

const gateVariable = 'SHARPSTEP_CHILD_GATE';
const profilerList = 'CORECLR_NOTIFICATION_PROFILERS';
const profilerSwitch = 'CORECLR_ENABLE_NOTIFICATION_PROFILERS';
/** The runtime wants one. */
const classId = '{5ba7c1d0-6a7e-4c1d-9e55-73686172707e}';
const heartbeatMs = 1000;
const longestGreeting = 200;

/** What it takes to be let in. */
export interface GateKey {
  name: string;
  secret: string;
}

/** A connection that carries lines. */
export class LineChannel {
  onLine: (line: string) => void = () => undefined;
  readonly closed: Promise<void>;

  constructor(private readonly socket: Socket) {
    const lines = new Lines((line) => this.onLine(line));
    socket.setEncoding('utf8').on('data', (text: string) => lines.add(text));
    socket.on('error', () => undefined);
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
  }

  send(line: string): void {
    if (this.socket.writable) this.socket.write(`${line}\n`);
  }

  close(): void {
    this.socket.destroy();
  }
}

export interface GateListener {
  /** The child goes on when the channel is closed. */
  onChild(pid: number, hold: LineChannel): void;
  onAdapter(pid: number, link: LineChannel): void;
}

export class Gate {
  readonly key: GateKey;
  private readonly server: Server;
  private readonly sockets = new Set<Socket>();

  constructor(private readonly listener: GateListener) {
    const { randomUUID } = process.getBuiltinModule('node:crypto');
    this.key = { name: `sharpstep-${randomUUID()}`, secret: randomUUID() };
    this.server = process.getBuiltinModule('node:net').createServer((socket) => this.greet(socket));
    // Children then find nobody, and are attached to as those are that do not come here.
    this.server.on('error', () => undefined).unref();
    platform.gate.listen(this.server, platform.gate.addressOf(this.key.name));
  }

  /** What leads here from the program's environment, whose own notification profilers stay. */
  variablesFor(env: Environment): Environment {
    const own = `${platform.gate.library}=${classId}`;
    const isEnabled = /[1-9a-f]/i.test(variable(env, profilerSwitch) ?? '');
    const withOwn = (name: string): [string, string] => {
      const others = isEnabled ? (variable(env, name) ?? '').split(';') : [];
      // Some runtimes skip an entry that no semicolon ends.
      const entries = [own, ...others.filter((entry) => entry && !entry.endsWith(classId))];
      return [name, entries.map((entry) => `${entry};`).join('')];
    };
    // A list for one processor takes the place of the general one.
    const specific = ['_64', '_ARM64'].map((suffix) => profilerList + suffix).filter((name) => variable(env, name));
    return {
      ...Object.fromEntries([profilerList, ...specific].map(withOwn)),
      [profilerSwitch]: '1',
      [gateVariable]: this.mark,
    };
  }

  isInEnvironmentOf(pid: number): boolean {
    return platform.processes.environmentOf(pid)?.get(gateVariable) === this.mark;
  }

  /** Where the environment of a process leads it. Another gate is that of an adapter which the program has started. */
  routeOf(pid: number): 'here' | 'elsewhere' | 'nowhere' {
    const env = platform.processes.environmentOf(pid);
    if (!env?.has(gateVariable)) return 'nowhere';
    if (env.get(gateVariable) !== this.mark) return 'elsewhere';
    const isLoaded = env.get(profilerList)?.includes(classId) && env.get(profilerSwitch) === '1';
    return isLoaded && env.get('DOTNET_EnableDiagnostics_Profiler') !== '0' ? 'here' : 'nowhere';
  }

  /** Lets all go. */
  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private get mark(): string {
    return [process.pid, this.key.name, this.key.secret].join();
  }

  private greet(socket: Socket): void {
    this.sockets.add(socket);
    const channel = new LineChannel(socket);
    void channel.closed.then(() => this.sockets.delete(socket));
    const limitGreeting = (): void => void (socket.bytesRead > longestGreeting && channel.close());
    socket.on('data', limitGreeting);
    channel.onLine = (greeting) => {
      channel.onLine = () => undefined;
      const [, role, secret, pid] = /^(wait|debug) (\S+) (\d{1,10})$/.exec(greeting) ?? [];
      if (secret !== this.key.secret) return channel.close();
      socket.off('data', limitGreeting);
      if (role === 'debug') return this.listener.onAdapter(Number(pid), channel);
      const heartbeat = setInterval(() => channel.send(''), heartbeatMs);
      void channel.closed.then(() => clearInterval(heartbeat));
      this.listener.onChild(Number(pid), channel);
    };
  }
}

/** For the adapter of the child with this id. */
export function reachGate({ name, secret }: GateKey, pid: number): LineChannel {
  const channel = new LineChannel(process.getBuiltinModule('node:net').connect(platform.gate.addressOf(name)));
  channel.send(`debug ${secret} ${pid}`);
  return channel;
}
