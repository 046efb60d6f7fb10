// After a step, a client asks what it asked after the one before: the stack, the top frame's scope, and its variables.
// Each of those waits for the answer to the last. So the engine works them out as the step ends, while the client is
// still hearing of the stop, and the main thread answers from what it has been sent. Both threads use this file.

/** The arguments that differ from stop to stop. */
interface Subjects {
  threadId?: number;
  frameId?: number;
  reference?: number;
}

/** A call of the engine's that only looks. */
export interface Question {
  method: string;
  args: (Subjects & { start?: number }) | undefined;
}

/** What each is about. */
const subjectOf = new Map<string, keyof Subjects | undefined>([
  ['threads', undefined],
  ['stack', 'threadId'],
  ['locals', 'frameId'],
  ['variables', 'reference'],
]);

/** Any other call may change the answers. */
export function asQuestion(method: string, args: unknown): Question | undefined {
  if (!subjectOf.has(method)) return undefined;
  // That names the client's request, and not what it wants.
  return { method, args: args ? ({ ...args, progressId: undefined } as Subjects) : undefined };
}

/** The thread of one stop, its top frame and that frame's locals, as far as answers have named them. */
export class StopSubjects {
  private readonly known: Subjects;

  constructor(threadId: number) {
    this.known = { threadId };
  }

  concern({ method, args }: Question): boolean {
    const subject = subjectOf.get(method);
    return !subject || args?.[subject] === this.known[subject];
  }

  /** One of an earlier stop's, as it would be asked at this. Nothing while its subject is unknown. */
  adapt(question: Question): Question | undefined {
    const { method, args } = question;
    const subject = subjectOf.get(method);
    if (!subject) return question;
    return this.known[subject] === undefined
      ? undefined
      : { method, args: { ...args, [subject]: this.known[subject] } };
  }

  /** For a question that concerns them. */
  learn({ method, args }: Question, result: unknown): void {
    if (method === 'locals') this.known.reference = result as number | undefined;
    if (method === 'stack' && args?.start === 0)
      this.known.frameId = (result as { frames: { id: number }[] }).frames[0]?.id;
  }
}

export const keyOf = ({ method, args }: Question): string => `${method} ${JSON.stringify(args)}`;

/** The program can be killed during a stop, or a source file saved, and nothing tells of that here. */
const freshMs = 100;

/** Answers that were worked out ahead, by the keys of their questions. Each is given once. */
export class EarlyAnswers {
  private readonly answers = new Map<string, { result: unknown; time: number }>();

  add(key: string, result: unknown): void {
    this.answers.set(key, { result, time: performance.now() });
  }

  take(question: Question): { result: unknown } | undefined {
    if (this.answers.size === 0) return undefined;
    const key = keyOf(question);
    const answer = this.answers.get(key);
    this.answers.delete(key);
    return answer && performance.now() - answer.time < freshMs ? answer : undefined;
  }

  clear(): void {
    this.answers.clear();
  }
}
