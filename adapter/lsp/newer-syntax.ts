// The grammar ends at C# 14. What came later is respelt as something like it, of the same length, so that all places stay.

const modifiers = '^[ \\t]*(?:(?:public|internal|protected|private|file|new|partial|readonly|unsafe)[ \\t]+)*';
const name = '@?[\\p{L}_][\\p{L}\\p{N}_]*';

/** With its case types, among which a tuple has parentheses of its own. */
const union = new RegExp(`(${modifiers})union(\\s+${name}(?:<[^<>()]*>)?\\s*)(\\((?:[^()]|\\([^()]*\\))*\\))`, 'gmu');
const closed = new RegExp(
  `(${modifiers})closed(?=[ \\t]+(?:(?:public|internal|partial)[ \\t]+)*(?:class|record)\\b)`,
  'gmu',
);
const jumpLabel = new RegExp(`(\\b(?:break|continue)[ \\t]+)(${name})(?=;)`, 'gu');

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

export const inOlderSyntax = (text: string): string =>
  text
    .replace(union, (_, before: string, declared: string, cases: string) => `${before}class${declared}${blank(cases)}`)
    .replace(closed, '$1sealed')
    .replace(jumpLabel, (_, jump: string, label: string) => jump + blank(label));
