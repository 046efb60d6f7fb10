import type { Module } from '../../target/module';

/**
 * One round of binding, in which many breakpoints may ask the same of a module: to check their file, or to list its
 * statements. It ends before anything else can happen, so neither the module nor its symbols change during it.
 */
export class BindingPass {
  private readonly known = new Map<Module, Map<string, unknown>>();

  once<Answer>(module: Module, question: string, find: () => Answer): Answer {
    const answers = this.known.get(module) ?? new Map<string, unknown>();
    this.known.set(module, answers);
    if (!answers.has(question)) answers.set(question, find());
    return answers.get(question) as Answer;
  }
}
