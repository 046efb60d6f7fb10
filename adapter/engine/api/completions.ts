import { attempt, Failure } from '../../errors/failure';
import type { Completion } from '../../expressions/roslyn/protocol';
import { typeName } from '../../target/types/names';
import type { Scope } from '../../values/scope';
import type { EngineState } from '../debuggee/engine-state';

interface CompletionsApi {
  /** The names that can end `text`, and how many of its last characters they replace. */
  completions(args: { text: string; frameId?: number }): Promise<{ replaced: number; names: Completion[] }>;
}

const variableNames = ({ variables }: Scope): Completion[] =>
  variables.map(({ name, value }) => ({ label: name, kind: 'variable', detail: typeName(value.type) }));

export function completionsApi(state: EngineState): CompletionsApi {
  return {
    async completions({ text, frameId }) {
      const { compiled } = state.debuggee;
      const stop = attempt(() => state.stop);
      if (!stop) return { replaced: 0, names: [] };
      const scope = compiled.withDeclared(stop.scope(frameId));
      const [start = ''] = /\$?[\p{L}\p{N}_]*$/u.exec(text) ?? [];
      const before = text.slice(0, text.length - start.length);
      const known = before.trimEnd().endsWith('.') ? [] : variableNames(scope);
      const names = await compiled.compiler.complete(before, scope).catch((error: unknown) => {
        // Half an expression is no mistake, and without the compiler there are still the variables.
        if (error instanceof Failure) return known;
        throw error;
      });
      const matches = ({ label }: Completion): boolean => label.toLowerCase().startsWith(start.toLowerCase());
      return { replaced: start.length, names: names.filter(matches) };
    },
  };
}
