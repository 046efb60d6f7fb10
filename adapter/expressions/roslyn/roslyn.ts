import { shipped } from '../../platform/shipped';
import fs from 'node:fs';
import path from 'node:path';
import { roslynEnded, roslynFault, roslynNotBuilt, RoslynRefusal, roslynWithoutRuntime } from '../../errors/roslyn';
import { isExecutable } from '../../launch/files';
import { platform } from '../../platform';
import { type Answer, Connection } from './connection';
import type { Requests } from './protocol';

/** Makes a request for a process that has been sent the data with these ids. It adds those that it sends. */
type BodyFor<Kind extends keyof Requests> = (received: Set<string>) => Requests[Kind]['body'];

/** What the user has set for the program's runtime must not reach the helper's. */
const isForRuntime = (name: string): boolean => /^(DOTNET|COMPlus|CORECLR)_/i.test(name);

function resultOf<Kind extends keyof Requests>(answer: Answer, connection: Connection): Requests[Kind]['result'] {
  if (!answer) throw roslynEnded(connection.ending ?? '');
  if (answer.refusal !== undefined) throw new RoslynRefusal(answer.refusal);
  if (answer.fault !== undefined) throw roslynFault(answer.fault);
  return answer.result as Requests[Kind]['result'];
}

/** The helper process. It starts with the first request, and again with the next if it has died. */
export class Roslyn {
  /** Whether the process has compiled once, so that it will do so promptly. */
  isWarm = false;
  private connection: Connection | undefined;
  private warming: Promise<void> | undefined;

  /** `coreLibrary` gives the path of the program's, once there is a program: its runtime will do for the helper too. */
  constructor(private readonly coreLibrary: () => string | undefined) {}

  /** Never fails: a request that needs the helper will say what is wrong with it. */
  warmUp(): Promise<void> {
    const done = (): void => undefined;
    return (this.warming ??= this.askLater('warmUp', () => ({})).then(done, done));
  }

  /** Blocks the thread. If the process dies during the request, it is restarted and asked once more. */
  ask<Kind extends keyof Requests>(
    kind: Kind,
    body: BodyFor<Kind>,
    isCancelled?: () => boolean,
  ): Requests[Kind]['result'] {
    for (let isLast = false; ; isLast = true) {
      const connection = this.connect();
      const answer = connection.ask(kind, body(connection.received), isCancelled);
      this.noteAnswer(kind, answer);
      if (answer || isLast) return resultOf<Kind>(answer, connection);
    }
  }

  /** The same, while the engine goes on. `body` may be called when the program is no longer stopped. */
  async askLater<Kind extends keyof Requests>(kind: Kind, body: BodyFor<Kind>): Promise<Requests[Kind]['result']> {
    for (let isLast = false; ; isLast = true) {
      const connection = this.connect();
      const answer = await new Promise<Answer>((resolve) => connection.send(kind, body(connection.received), resolve));
      this.noteAnswer(kind, answer);
      if (answer || isLast) return resultOf<Kind>(answer, connection);
    }
  }

  private noteAnswer(kind: keyof Requests, answer: Answer): void {
    const isDecompiling = kind === 'decompile' || kind === 'warmUpDecompiler';
    if (!answer || !isDecompiling) this.isWarm = answer !== undefined;
  }

  private connect(): Connection {
    if (this.connection && this.connection.ending === undefined) return this.connection;
    const folder = shipped('roslyn');
    const [program, excuse] = [path.join(folder, 'Sharpstep.Roslyn.dll'), path.join(folder, 'missing.txt')];
    if (!fs.existsSync(program))
      throw roslynNotBuilt(fs.existsSync(excuse) ? fs.readFileSync(excuse, 'utf8') : undefined);
    const inherited = Object.entries(process.env).filter(([name]) => !isForRuntime(name));
    const env = { ...Object.fromEntries(inherited), DOTNET_EnableDiagnostics: '0' };
    return (this.connection = new Connection({ command: this.findDotnet(), args: [program], env }));
  }

  private findDotnet(): string {
    // The core library lies in ROOT/shared/Microsoft.NETCore.App/VERSION.
    const [, root] = /^(.*)[\\/]shared[\\/]Microsoft\.NETCore\.App[\\/]/.exec(this.coreLibrary() ?? '') ?? [];
    const dotnet = platform.paths.dotnetCommands({ DOTNET_ROOT: root }, process.env).find(isExecutable);
    if (!dotnet) throw roslynWithoutRuntime();
    return dotnet;
  }
}
