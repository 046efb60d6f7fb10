/** A command line for Microsoft.Testing.Platform. Its server mode ignores some options, so those are acted on here. */
import path from 'node:path';
import { splitCommandLine } from '../command-line';
import { readTextFile } from '../settings/text-file';

const deepestResponseFile = 10;

interface Option {
  /** In lower case, without its dashes. */
  name: string;
  values: string[];
  /** As they were written. */
  words: string[];
}

export class PlatformOptions {
  private options: Option[] = [];

  /** Response files are relative to `cwd`. */
  constructor(private readonly cwd: string) {}

  add(...args: string[]): void {
    for (const word of withResponseFiles(args, this.cwd, deepestResponseFile)) {
      const [, name, value = name === undefined ? word : undefined] =
        /^--?([^-:=][^:=]*)(?:[:=](.*))?$/s.exec(word) ?? [];
      const current = name === undefined ? this.options.at(-1) : undefined;
      const option = current ?? { name: name?.toLowerCase() ?? '', values: [], words: [] };
      if (!current) this.options.push(option);
      option.words.push(word);
      if (value !== undefined) option.values.push(value.trim().replace(/^(["'])(.*)\1$/s, '$2'));
    }
  }

  get args(): string[] {
    return this.options.flatMap(({ words }) => words);
  }

  valuesOf(name: string): string[] {
    return this.options.flatMap((option) => (option.name === name ? option.values : []));
  }

  /** Takes an option out, and gives its values. */
  take(name: string): string[] {
    const values = this.valuesOf(name);
    this.options = this.options.filter((option) => option.name !== name);
    return values;
  }

  /** Takes out the options whose names fit, and gives those names. */
  drop(pattern: RegExp): string[] {
    const names = [...new Set(this.options.map(({ name }) => name))].filter((name) => pattern.test(name));
    for (const name of names) this.take(name);
    return names;
  }
}

function withResponseFiles(args: string[], cwd: string, depth: number): string[] {
  return args.flatMap((word) => {
    if (!word.startsWith('@') || depth === 0) return word;
    const file = path.resolve(cwd, word.slice(1));
    const lines = readTextFile(file, word).split('\n');
    const words = lines.flatMap((line) => (line.trimStart().startsWith('#') ? [] : splitCommandLine(line, file)));
    return withResponseFiles(words, cwd, depth - 1);
  });
}
