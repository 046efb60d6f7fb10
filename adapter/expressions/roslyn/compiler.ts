import { nestedTooDeeply, syntaxError } from '../../errors/expressions';
import { RoslynRefusal } from '../../errors/roslyn';
import type { Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { MAX_DEPTH } from '../syntax/cursor';
import { FrameView } from './frame-view';
import type { CompileResult, Completion } from './protocol';
import type { Roslyn } from './roslyn';

export interface Source {
  readonly text: string;
  /** Only the console takes statements, and keeps the variables that they declare. */
  readonly isConsole?: boolean;
  /** What the value is to be converted to. */
  readonly target?: Type;
}

export interface Compiled extends Pick<CompileResult, 'result' | 'declarations' | 'expression'> {
  /** The same for the same image. */
  readonly id: number;
  readonly image: Buffer;
  /** The assembly that runs it. */
  readonly resident: Buffer;
  readonly variables: readonly Value[];
}

/** A mistake holds only until another assembly has loaded, which may have the type that was missing. */
type Outcome = { id: number; image: Buffer; compiled: CompileResult } | { refusal: RoslynRefusal; modules: number };

const mostKept = 256;

/** The compiler would spend long on deep brackets, and its JSON cannot carry half a character. */
function requireCompilable(text: string): void {
  if (/\p{Cs}/u.test(text)) throw syntaxError('it holds half of a surrogate pair');
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.)*"|[()[\]{}]/g)) {
    if (token.length === 1) depth += '([{'.includes(token) ? 1 : -1;
    if (depth > MAX_DEPTH) throw nestedTooDeeply();
  }
}

/** Has the helper compile C# for a frame, once for each text and place. */
export class Compiler {
  private readonly outcomes = new Map<string, Outcome>();
  private resident: Buffer | undefined;
  // A program that is attached to may still have the expressions of an earlier debugger.
  private lastId = Date.now() * 1000;

  constructor(private readonly roslyn: Roslyn) {}

  compile(source: Source, scope: Scope, isCancelled?: () => boolean): Compiled {
    const { text, isConsole = false } = source;
    requireCompilable(text);
    const words = new Set(text.match(/\$?[\p{L}\p{Nl}_][\p{L}\p{N}\p{M}\p{Pc}]*/gu));
    const frame = new FrameView(scope, (name) => words.has(name));
    const target = source.target && frame.references.describe(source.target);
    const key = JSON.stringify([text, isConsole, target, scope.position.method.module.id, frame.names]);
    const modules = [...scope.target.modules].length;

    let outcome = this.outcomes.get(key);
    if (!outcome || ('refusal' in outcome && outcome.modules !== modules)) {
      const wantsResident = !this.resident;
      const request = { text, isConsole, target, wantsResident };
      try {
        const compiled = this.roslyn.ask(
          'compile',
          (sent) => ({ ...request, frame: frame.description(sent) }),
          isCancelled,
        );
        if (compiled.resident) this.resident = Buffer.from(compiled.resident, 'base64');
        outcome = { id: ++this.lastId, image: Buffer.from(compiled.image, 'base64'), compiled };
      } catch (refusal) {
        if (!(refusal instanceof RoslynRefusal)) throw refusal;
        outcome = { refusal, modules };
      }
    }
    this.keep(key, outcome);
    if ('refusal' in outcome) throw outcome.refusal;
    const { id, image, compiled } = outcome;
    const variables = compiled.variables.map((name) => frame.valueOf(name));
    return { ...compiled, id, image, resident: this.resident ?? Buffer.alloc(0), variables };
  }

  /** `text` is all that comes before the name. */
  complete(text: string, scope: Scope): Promise<Completion[]> {
    requireCompilable(text);
    const frame = new FrameView(scope, () => true);
    return this.roslyn.askLater('complete', (sent) => ({ frame: frame.description(sent), text }));
  }

  /** A declared variable may be of an anonymous type, which must be in the program only once. So that is not kept. */
  private keep(key: string, outcome: Outcome): void {
    this.outcomes.delete(key);
    if ('refusal' in outcome || outcome.compiled.declarations.length === 0) this.outcomes.set(key, outcome);
    const [oldest] = this.outcomes.keys();
    if (oldest !== undefined && this.outcomes.size > mostKept) this.outcomes.delete(oldest);
  }
}
