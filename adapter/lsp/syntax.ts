import path from 'node:path';
import type { Position, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import { inOlderSyntax } from './newer-syntax';

/** A document and its tree. Both count in UTF-16 units, but only the document knows every kind of line end. */
export class Syntax {
  constructor(
    readonly document: TextDocument,
    readonly root: Node,
  ) {}

  rangeOf({ startIndex, endIndex }: Node): Range {
    return { start: this.document.positionAt(startIndex), end: this.document.positionAt(endIndex) };
  }

  /** The smallest node that covers the character. */
  nodeAt(position: Position): Node {
    const offset = this.document.offsetAt(position);
    return this.root.descendantForIndex(offset, offset + 1) ?? this.root;
  }
}

export class CSharpParser {
  private latest?: { text: string; tree: Tree };

  private constructor(private readonly parser: Parser) {}

  static async load(): Promise<CSharpParser> {
    const grammars = path.join(__dirname, 'tree-sitter');
    await Parser.init({ locateFile: (file: string) => path.join(grammars, file) });
    const language = await Language.load(path.join(grammars, 'tree-sitter-c_sharp.wasm'));
    return new CSharpParser(new Parser().setLanguage(language));
  }

  /** The result is good until the next call: trees lie outside the collected heap, so only one is kept. */
  parse(document: TextDocument): Syntax | undefined {
    // The grammar ends a directive only at a line feed.
    const text = inOlderSyntax(document.getText().replace(/\r(?!\n)/g, '\n'));
    if (this.latest?.text !== text) {
      this.latest?.tree.delete();
      const tree = this.parser.parse(text);
      this.latest = tree ? { text, tree } : undefined;
    }
    return this.latest && new Syntax(document, this.latest.tree.rootNode);
  }
}

/** Nearest first. */
export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let parent = node.parent; parent; parent = parent.parent) ancestors.push(parent);
  return ancestors;
}

export function isField(node: Node, field: string): boolean {
  return node.parent?.childrenForFieldName(field).some((child) => child.equals(node)) ?? false;
}

export const covers = (node: Node, offset: number): boolean => node.startIndex <= offset && offset < node.endIndex;

/** With those in each branch of an `#if`, since no build is there to choose one, and those in text that does not parse. */
export function childrenOf(node: Node | null | undefined): Node[] {
  const isSeeThrough = (child: Node): boolean => /^preproc_(if|elif|else)/.test(child.type) || child.isError;
  return (node?.namedChildren ?? []).flatMap((child) => (isSeeThrough(child) ? childrenOf(child) : [child]));
}

export function childrenOfType(node: Node | null | undefined, type: string): Node[] {
  return childrenOf(node).filter((child) => child.type === type);
}

export function hasModifier(declaration: Node, modifier: string): boolean {
  return childrenOfType(declaration, 'modifier').some(({ text }) => text === modifier);
}

/** As metadata has it: without the `@` that lets a keyword be a name. */
export const nameIn = (identifier: Node): string => identifier.text.replace(/^@/, '');

/** What a declaration declares, or the last part of a type's name: `List` of `System.Collections.Generic.List<int>`. */
export function simpleNameOf(node: Node | null | undefined): string {
  if (!node) return '';
  if (node.type === 'identifier') return nameIn(node);
  return simpleNameOf(node.childForFieldName('name') ?? node.firstNamedChild);
}
