import type { BuildMessage, BuildReport } from '../../adapter/client/protocol';

interface Verdict {
  messages: BuildMessage[];
  /** Tells one compilation of the project from another. */
  stamp: string;
  /** The project whose build this came from. */
  reporter: string;
}

const distinct = (messages: BuildMessage[]): BuildMessage[] => [
  ...new Map(messages.map((message) => [JSON.stringify(message), message])).values(),
];

const warningsOf = ({ messages }: Verdict): BuildMessage[] => messages.filter(({ severity }) => severity === 'warning');

/** What is wrong with each project. A build says nothing of one that is up to date, or that it does not get to. */
export class BuildHistory {
  private readonly verdicts = new Map<string, Verdict>();

  get messages(): BuildMessage[] {
    return [...this.verdicts.values()].flatMap(({ messages }) => messages);
  }

  add({ project: reporter, succeeded, messages, assemblies }: BuildReport): void {
    // An error may have been in a project that this one no longer refers to.
    for (const verdict of this.verdicts.values())
      if (succeeded && verdict.reporter === reporter) verdict.messages = warningsOf(verdict);

    for (const name of new Set([...assemblies, ...messages].map(({ projectName }) => projectName))) {
      const isOwn = ({ projectName }: { projectName: string }): boolean => projectName === name;
      const [own, built] = [messages.filter(isOwn), assemblies.filter(isOwn)];
      const last = this.verdicts.get(name);
      // A restore warns of a project before the build fails short of it.
      const isUnreached = built.length === 0 && own.every(({ severity }) => severity === 'warning');
      const stamp = isUnreached && last ? last.stamp : JSON.stringify(built);
      const kept = last?.stamp === stamp && (isUnreached || built.length > 0) ? last.messages : [];
      this.verdicts.set(name, { messages: distinct([...kept, ...own]), stamp, reporter });
    }
  }
}
