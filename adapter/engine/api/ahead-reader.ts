import { isOwnCode } from '../control/stop';
import type { EngineState } from '../debuggee/engine-state';
import type { EngineEvent } from '../messages/events';
import { asQuestion, EarlyAnswers, keyOf, type Question, StopSubjects } from '../messages/read-ahead';
import type { EngineRequest, RequestMessage, SharedState, WorkerMessage } from '../messages/requests';

/** The worker's end of reading ahead, which messages/read-ahead.ts explains. */
export class AheadReader {
  /** For a question that has crossed its answer on the way. */
  private readonly answers = new EarlyAnswers();
  private expected: Question[] = [];
  private lastRequest = 0;

  constructor(
    private readonly state: EngineState,
    private readonly shared: SharedState,
    private readonly run: (method: string, args: unknown, request: EngineRequest) => unknown,
    private readonly post: (message: WorkerMessage) => void,
  ) {}

  /** Gives its answer, if that is there already. */
  noteRequest({ id, method, args, expected = [] }: RequestMessage): { result: unknown } | undefined {
    this.lastRequest = id;
    const question = asQuestion(method, args);
    if (question) return this.answers.take(question);
    this.answers.clear();
    this.expected = expected;
    return undefined;
  }

  noteEvent(event: EngineEvent): void {
    this.answers.clear();
    if (event.kind !== 'stopped') return;
    const questions = this.expected.splice(0);
    if (event.reason.kind === 'step' && questions.length > 0) setImmediate(() => this.read(questions));
  }

  private read(questions: Question[]): void {
    const after = this.lastRequest;
    const isCancelled = (): boolean => Atomics.load(this.shared.lastChange, 0) > after;
    try {
      const { stop, live } = this.state;
      // Code may run, or be decompiled, only once a client has asked.
      const { top } = stop.thread;
      if (!top || !isOwnCode(top)) return;
      const mayRunCode = live.settings.expressionEvaluationOptions?.allowImplicitFuncEval;
      const subjects = new StopSubjects(stop.threadId);
      for (const earlier of questions) {
        const question = subjects.adapt(earlier);
        if (!question || isCancelled() || (mayRunCode && question.method === 'variables')) return;
        const result = this.run(question.method, question.args, { isCancelled });
        const key = keyOf(question);
        subjects.learn(question, result);
        this.answers.add(key, result);
        this.post({ kind: 'early', key, result, after });
      }
    } catch {
      // A client that does ask meets the same failure, and is told of it then.
    }
  }
}
