import path from 'node:path';
import { DOMParser, XMLSerializer, type Document, type Element, type ParseError } from '@xmldom/xmldom';
import { malformedXml } from '../../errors/configuration';
import { notRunSettings } from '../../errors/test-runs';
import { expandVariables, type Environment } from '../environment';
import { resolvePath } from '../files';
import { isTrue } from '../projects/build';
import { readTextFile } from '../settings/text-file';
import { parseFilter, type TestFilter } from './filter';

/** The paths that the runner resolves against the file's folder, when it reads the file itself. */
const pathSettings = [
  ['RunConfiguration', 'ResultsDirectory'],
  ['RunConfiguration', 'DotNetHostPath'],
  ['MSTest', 'SettingsFile'],
];

/** A .runsettings file. */
export class RunSettings {
  /** The tests that it allows. */
  readonly filter: TestFilter | undefined;
  readonly env: Environment;
  readonly treatsNoTestsAsError: boolean;

  private constructor(
    private readonly document: Document,
    private readonly folder: string,
  ) {
    const setting = (name: string): Element | undefined => find(document, ['RunConfiguration', name]);
    this.filter = parseFilter(setting('TestCaseFilter')?.textContent?.trim() ?? '');
    const variables = [...(setting('EnvironmentVariables')?.children ?? [])];
    this.env = Object.fromEntries(variables.map(({ tagName, textContent }) => [tagName, textContent ?? '']));
    this.treatsNoTestsAsError = isTrue(setting('TreatNoTestsAsError')?.textContent?.trim() ?? '');
  }

  /** `key` is what named the file. */
  static read(file: string, key: string): RunSettings {
    const document = parseXml(readTextFile(file, key), file);
    if (document.documentElement?.tagName !== 'RunSettings') throw notRunSettings(file, key);
    return new RunSettings(document, path.dirname(file));
  }

  static empty(folder: string): RunSettings {
    return new RunSettings(parseXml('<RunSettings />', folder), folder);
  }

  /**
   * With what the command line would add. Left alone, the runner tells the frameworks that an IDE drives it, and NUnit
   * then ignores the filter.
   */
  forVSTest(filter?: TestFilter): string {
    return this.edited((copy) => {
      if (filter) make(copy, ['RunConfiguration', 'TestCaseFilter']).textContent = filter.text;
      make(copy, ['RunConfiguration', 'DesignMode']).textContent = 'false';
      make(copy, ['RunSettingsDirectory']).textContent = this.folder;
      this.resolvePaths(copy);
    });
  }

  /** The same, with these settings of NUnit's. */
  withNUnit(settings: Record<string, string>): RunSettings {
    const copy = this.document.cloneNode(true) as Document;
    for (const [name, value] of Object.entries(settings)) make(copy, ['NUnit', name]).textContent = value;
    return new RunSettings(copy, this.folder);
  }

  /** For a runner that reads them from another place than the file's, and must leave the variables to us. */
  forPlatform(): string {
    return this.edited((copy) => {
      const variables = find(copy, ['RunConfiguration', 'EnvironmentVariables']);
      variables?.parentNode?.removeChild(variables);
      this.resolvePaths(copy);
    });
  }

  private resolvePaths(copy: Document): void {
    for (const element of pathSettings.map((names) => find(copy, names))) {
      if (element?.textContent) element.textContent = resolvePath(this.folder, expandVariables(element.textContent));
    }
  }

  /** Leaves out the declaration, whose encoding is that of the file. */
  private edited(edit: (copy: Document) => void): string {
    const copy = this.document.cloneNode(true) as Document;
    edit(copy);
    return new XMLSerializer().serializeToString(copy.documentElement ?? copy);
  }
}

function parseXml(text: string, file: string): Document {
  let problem = '';
  const onError = (_level: string, message: string): never => {
    problem ||= message;
    throw new Error(message);
  };
  try {
    return new DOMParser({ onError }).parseFromString(text, 'text/xml');
  } catch (error) {
    const { lineNumber } = ((error as ParseError).locator ?? {}) as { lineNumber?: number };
    throw malformedXml({ file, line: lineNumber || 1 }, problem);
  }
}

const childOf = (parent: Element | undefined, name: string): Element | undefined =>
  [...(parent?.children ?? [])].find(({ tagName }) => tagName === name);

function find(document: Document, names: string[]): Element | undefined {
  return names.reduce(childOf, document.documentElement ?? undefined);
}

function make(document: Document, names: string[]): Element {
  const add = (parent: Element, name: string): Element => parent.appendChild(document.createElement(name)) as Element;
  return names.reduce(
    (parent, name) => childOf(parent, name) ?? add(parent, name),
    document.documentElement as Element,
  );
}
