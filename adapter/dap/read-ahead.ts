import { EarlyAnswers, type Question, StopSubjects } from '../engine/messages/read-ahead';
import type { EngineEvent } from '../engine/messages/events';

/** Enough for an editor's first look. The further pages of a stack are the user's doing, who may not ask again. */
const mostQuestions = 6;

/** The main thread's end of reading ahead: what is asked at each stop, and the answers that have come early. */
export class ReadAhead {
  readonly answers = new EarlyAnswers();
  /** Of the latest stop, in their order. */
  questions: Question[] = [];
  private subjects: StopSubjects | undefined;

  noteEvent(event: EngineEvent): void {
    this.answers.clear();
    if (event.kind !== 'stopped') return;
    this.subjects = new StopSubjects(event.threadId);
    this.questions = [];
  }

  noteAnswer(question: Question, result: unknown): void {
    if (!this.subjects?.concern(question) || this.questions.length === mostQuestions) return;
    this.subjects.learn(question, result);
    this.questions.push(question);
  }
}
