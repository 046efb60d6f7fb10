import { nestedTooDeeply, syntaxError } from '../../errors/expressions';
import { attempt } from '../../errors/failure';
import { RoslynRefusal } from '../../errors/roslyn';
import type { Module } from '../../target/module';
import type { Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { MAX_DEPTH } from '../syntax/cursor';
import { FrameView } from './frame-view';
import type { CompileRequest, CompileResult, Completion, RuntimeTypeQuestions } from './protocol';
import type { Roslyn } from './roslyn';

export interface Source {
  readonly text: string;
  /** Only the console takes statements, and keeps the variables that they declare. */
  readonly isConsole?: boolean;
  /** What the value is to be converted to. */
  readonly target?: Type;
}

export interface Compiled extends Pick<
  CompileResult,
  'result' | 'declarations' | 'functions' | 'expression' | 'assigns'
> {
  /** The same for the same image. */
  readonly id: number;
  readonly image: Buffer;
  /** The assembly that runs it. */
  readonly resident: Buffer;
  readonly variables: readonly Value[];
  /** Each by its name, and its index in `variables`. */
  readonly captured: readonly { name: string; index: number }[];
  /** Those of the text, and of the console's generic functions that it names. */
  readonly words: ReadonlySet<string>;
  /** The assembly that the code means by this name. */
  readonly assemblyNamed: (name: string) => Module | undefined;
  /** All of the frame's, with their types as they were declared. */
  readonly declaredVariables: () => { type: Type; value: Value }[];
}

/** What compiling needs beside the scope. */
interface Circumstances {
  /** The console's generic functions, by name. */
  readonly functions: ReadonlyMap<string, string>;
  /** Evaluates an expression without running code, or fails. */
  readonly read: (expression: string) => Value;
  readonly isCancelled?: () => boolean;
}

/** A compile error is cached only until another assembly has loaded, which may have the type that was missing. */
type Outcome =
  | { id: number; image: Buffer; compiled: CompileResult }
  | RuntimeTypeQuestions
  | { refusal: RoslynRefusal; modules: number };

const mostKept = 256;

/** The compiler would spend long on deep brackets, and its JSON cannot carry a lone surrogate. */
function requireCompilable(text: string): void {
  if (/\p{Cs}/u.test(text)) throw syntaxError('it holds half of a surrogate pair');
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.)*"|[()[\]{}]/g)) {
    if (token.length === 1) depth += '([{'.includes(token) ? 1 : -1;
    if (depth > MAX_DEPTH) throw nestedTooDeeply();
  }
}

export const wordsIn = (text: string): string[] => text.match(/\$?[\p{L}\p{Nl}_][\p{L}\p{N}\p{M}\p{Pc}]*/gu) ?? [];

/** Has the helper compile C# for a frame, once for each text and place. */
export class Compiler {
  private readonly outcomes = new Map<string, Outcome>();
  private resident: Buffer | undefined;
  // A program that is attached to may still have the expressions of an earlier debugger.
  private lastId = Date.now() * 1000;

  constructor(private readonly roslyn: Roslyn) {}

  compile(source: Source, scope: Scope, { functions, read, isCancelled }: Circumstances): Compiled {
    const { text, isConsole = false } = source;
    requireCompilable(text);
    const words = new Set(wordsIn(text));
    for (const word of words) for (const inner of wordsIn(functions.get(word) ?? '')) words.add(inner);
    const frame = new FrameView(scope, (name) => words.has(name));
    const request: Omit<CompileRequest, 'frame' | 'wantsResident'> = {
      text,
      isConsole,
      target: source.target && frame.references.describe(source.target),
      functions: Object.fromEntries([...functions].filter(([name]) => words.has(name) && !scope.variable(name))),
      runtimeTypes: {},
    };
    for (;;) {
      const outcome = this.outcomeOf(request, frame, scope, isCancelled);
      if ('refusal' in outcome) {
        frame.requireValues();
        throw outcome.refusal;
      }
      if ('compiled' in outcome) {
        const { id, image, compiled } = outcome;
        const variables = compiled.variables.map((name) => frame.valueOf(name));
        const captured = compiled.captured.map((name) => ({ name, index: compiled.variables.indexOf(name) }));
        return {
          ...compiled,
          ...{ id, image, resident: this.resident ?? Buffer.alloc(0), variables, captured, words },
          assemblyNamed: (name) => frame.references.named(name),
          declaredVariables: () => frame.declaredVariables(),
        };
      }
      for (const receiver of outcome.receivers) {
        const types = attempt(() => {
          const value = read(receiver);
          return value.isNull ? [] : frame.references.describeSupertypes(value.actual.type);
        });
        request.runtimeTypes[receiver] = types ?? null;
      }
    }
  }

  /** To be called after an edit, which can change what any text means. */
  forget(): void {
    this.outcomes.clear();
  }

  /** `text` is all that comes before the name. */
  complete(text: string, scope: Scope): Promise<Completion[]> {
    requireCompilable(text);
    const frame = new FrameView(scope, () => true);
    return this.roslyn.askLater('complete', (sent) => ({ frame: frame.description(sent), text }));
  }

  private outcomeOf(
    request: Omit<CompileRequest, 'frame' | 'wantsResident'>,
    frame: FrameView,
    scope: Scope,
    isCancelled?: () => boolean,
  ): Outcome {
    const key = JSON.stringify([request, scope.position.method.module.id, frame.names]);
    const modules = [...scope.target.modules].length;
    let outcome = this.outcomes.get(key);
    if (!outcome || ('refusal' in outcome && outcome.modules !== modules)) {
      const wantsResident = !this.resident;
      try {
        const body = (sent: Set<string>): CompileRequest => ({
          ...request,
          wantsResident,
          frame: frame.description(sent),
        });
        const answer = this.roslyn.ask('compile', body, isCancelled);
        outcome = 'receivers' in answer ? answer : this.accept(answer);
      } catch (refusal) {
        if (!(refusal instanceof RoslynRefusal)) throw refusal;
        outcome = { refusal, modules };
      }
    }
    this.keep(key, outcome);
    return outcome;
  }

  private accept(compiled: CompileResult): Outcome {
    if (compiled.resident) this.resident = Buffer.from(compiled.resident, 'base64');
    return { id: ++this.lastId, image: Buffer.from(compiled.image, 'base64'), compiled };
  }

  /** A declared variable may be of an anonymous type, which must be in the program only once. So that is not kept. */
  private keep(key: string, outcome: Outcome): void {
    this.outcomes.delete(key);
    if (!('compiled' in outcome) || outcome.compiled.declarations.length === 0) this.outcomes.set(key, outcome);
    const [oldest] = this.outcomes.keys();
    if (oldest !== undefined && this.outcomes.size > mostKept) this.outcomes.delete(oldest);
  }
}
