import { existsSync } from 'node:fs';
import path from 'node:path';
import { Failure } from '../../errors/failure';
import { compilerEnded, compilerMissing } from '../../errors/hot-reload';
import { type Answer, Connection } from '../../expressions/roslyn/connection';
import type { ProjectBuild } from '../../launch/projects/build';
import type { EditableText, EditableTexts } from '../modules/sources/editable-texts';
import type { BuiltProjects } from './built-projects';
import type { ActiveStatement, Emitted, Requests } from './protocol';

export const deltasFolder = path.join(__dirname, 'deltas');

/** Each changed file with the text that it is to have in the program. */
export type Changes = ReadonlyMap<EditableText, Buffer | undefined>;

export interface Compilation extends Emitted {
  changes: Changes;
  activeStatements: readonly ActiveStatement[];
}

/** The process that makes deltas. It holds the history of the edits, so one that has ended cannot be replaced. */
export class DeltaCompiler {
  private readonly connection: Connection;
  private readonly sent = new Map<EditableText, Buffer | undefined>();
  private loadAnswer: Answer;
  /** The only one that can still be committed. */
  private latest: object | undefined;

  constructor(
    { command, sdkFolder }: ProjectBuild,
    { assemblies, builtAt }: BuiltProjects,
    private readonly texts: EditableTexts,
  ) {
    const program = path.join(deltasFolder, 'Sharpstep.Deltas.dll');
    if (!existsSync(program)) throw compilerMissing();
    const env = { ...process.env, DOTNET_EnableDiagnostics: '0' };
    this.connection = new Connection({ command: command[0], args: [program, sdkFolder, ...command], env });
    const body: Requests['load']['body'] = {
      builtAt,
      sources: [...texts].flatMap(({ path, built }) => (built ? { path, bytes: built.toString('base64') } : [])),
      assemblies: assemblies.map(({ name, readImage, readPdb }) => ({
        name,
        image: readImage().toString('base64'),
        pdb: readPdb?.().toString('base64'),
      })),
    };
    this.connection.send('load', body, (answer) => (this.loadAnswer = answer));
  }

  /** Blocks the thread. */
  ask<Kind extends keyof Requests>(
    kind: Kind,
    body: Requests[Kind]['body'],
    isCancelled?: () => boolean,
  ): Requests[Kind]['result'] {
    if (this.connection.ending !== undefined) throw compilerEnded(this.connection.ending);
    return this.resultOf(this.connection.ask(kind, body, isCancelled));
  }

  compile(capabilities: string[], activeStatements: ActiveStatement[], isCancelled: () => boolean): Compilation {
    const { body, finish } = this.begin(capabilities, activeStatements);
    return finish(this.ask('emit', body, isCancelled));
  }

  /** The same, while the engine goes on. */
  async compileLater(capabilities: string[], activeStatements: ActiveStatement[]): Promise<Compilation> {
    if (this.connection.ending !== undefined) throw compilerEnded(this.connection.ending);
    const { body, finish } = this.begin(capabilities, activeStatements);
    return finish(
      this.resultOf<'emit'>(await new Promise<Answer>((resolve) => this.connection.send('emit', body, resolve))),
    );
  }

  isLatest({ changes }: Compilation): boolean {
    return changes === this.latest;
  }

  /** For the latest compilation, once the program has it. */
  commit(): void {
    this.latest = undefined;
    this.connection.send('commit', {}, () => undefined);
  }

  private begin(capabilities: string[], activeStatements: ActiveStatement[]) {
    const all = [...this.texts];
    const changes: Changes = new Map(all.filter((text) => text.isUnapplied).map((text) => [text, text.saved]));
    const unsent = all.filter((text) => text.saved !== (this.sent.has(text) ? this.sent.get(text) : text.built));
    for (const text of unsent) this.sent.set(text, text.saved);
    this.latest = changes;
    return {
      body: {
        changes: unsent.map(({ path, saved }) => ({ path, bytes: saved?.toString('base64') })),
        capabilities,
        activeStatements,
      },
      finish: (emitted: Emitted): Compilation => ({ ...emitted, changes, activeStatements }),
    };
  }

  /** Answers come in order, so that to `load` is there. Without it, no other means anything. */
  private resultOf<Kind extends keyof Requests>(answer: Answer): Requests[Kind]['result'] {
    for (const each of [this.loadAnswer, answer]) {
      if (!each) throw compilerEnded(this.connection.ending ?? '');
      const complaint = each.refusal ?? each.fault?.split('\n')[0];
      if (each.fault !== undefined) console.error(each.fault);
      if (complaint !== undefined) throw new Failure('environment', complaint);
    }
    return answer?.result as Requests[Kind]['result'];
  }
}
