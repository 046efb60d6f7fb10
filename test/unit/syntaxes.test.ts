import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { createOnigScanner, createOnigString, loadWASM } from 'vscode-oniguruma';
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from 'vscode-textmate';
import { opcodes } from '../../adapter/metadata/opcodes';
import { contributes } from '../../package.json';
import { repositoryRoot } from '../support/paths';

/** Loads a grammar as the editor does: from the manifest, into the editor's own tokenizer. */
async function grammarOf(language: string): Promise<IGrammar> {
  await loadWASM(fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
  const entry = contributes.grammars.find((grammar) => grammar.language === language) ?? assert.fail(language);
  const file = path.join(repositoryRoot, entry.path);
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: async () => parseRawGrammar(fs.readFileSync(file, 'utf8'), file),
  });
  return (await registry.loadGrammar(entry.scopeName)) ?? assert.fail(entry.scopeName);
}

/** Writes each token as `«scope text»`, with the first two parts of its scope, or the third of an entity's. */
function highlighted(grammar: IGrammar, text: string): string {
  let state = INITIAL;
  const lines = text.split('\n').map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const pieces = tokens.map(({ startIndex, endIndex, scopes }) => {
      const parts = scopes[scopes.length - 1].split('.');
      const scope = parts[0] === 'entity' ? parts[2] : parts.slice(0, 2).join('.');
      const piece = line.slice(startIndex, endIndex);
      return scopes.length === 1 || parts[0] === 'punctuation' ? piece : `«${scope} ${piece}»`;
    });
    return pieces.join('');
  });
  return lines.join('\n');
}

function highlights(language: string, samples: string[]): void {
  let grammar: IGrammar;
  before(async () => (grammar = await grammarOf(language)));
  for (const sample of samples) {
    const text = sample.replace(/«\S+ |»/g, '');
    it(JSON.stringify(text), () => assert.equal(highlighted(grammar, text), sample));
  }
}

describe('the grammar of IL', () => {
  highlights('il', [
    '«label IL_0001»: «keyword.other ldc.i4.s» «constant.numeric -10» «comment.line // ret»',
    '«label IL_001a»: «keyword.control bne.un.s» «label IL_002f»',
    '«keyword.control switch» («label IL_0010», «label IL_0020»)',
    '«keyword.other ldc.r8» «constant.numeric 1.5E-05»',
    '«keyword.other ldstr» «string.quoted "»«string.quoted a // »«constant.character \\"»«string.quoted  ret»«string.quoted "»',
    '«keyword.control call» «storage.type void» [«namespace System.Console»]«type System.Console»::«function WriteLine»(«storage.type string»)',
    '«keyword.other newobj» «storage.modifier instance» «storage.type void» «storage.type class» «type List`1»<«type !!T»>::«function .ctor»()',
    "«keyword.other ldfld» «storage.type int32» «type Shop.Cart»/«type '<Add>d__1'»::«variable.other '<>1__state'»",
    '«keyword.control call» «type !!0» «type Till»::«function add»<«storage.type int32»>()',
    '«keyword.other .method» «storage.modifier public» «storage.modifier static» «storage.type bool» «function Check»(«storage.modifier [out]» «storage.type int32»& address) «storage.modifier cil»',
    '«keyword.other .locals» «storage.modifier init» ([«constant.numeric 0»] «storage.type int32» V_0, «storage.type string» retry)',
    '«keyword.control .try» { } «keyword.control catch» «type System.Exception» { }',
    '= ( «constant.numeric 01» «comment.line // .)»\n«constant.numeric 0A» ) «keyword.other nop»',
    '«comment.block /*»«comment.block  nop»\n«comment.block */» «keyword.other nop»',
  ]);

  it('knows every opcode', async () => {
    const grammar = await grammarOf('il');
    const names = [...opcodes.values()].map(({ name }) => name);
    const unknown = names.filter((name) => !/^«keyword\S+ [^»]+»$/.test(highlighted(grammar, name)));
    assert.deepEqual(unknown, []);
  });
});

describe('the grammar of stack traces', () => {
  const at = '   «keyword.control at» ';
  const place = (file: string) =>
    ` «keyword.control in» «string.other ${file}»:«keyword.control line» «constant.numeric 12»`;
  highlights('dotnet-stack-trace', [
    'Unhandled exception. «type System.InvalidOperationException»: «string.unquoted No stock: at Shop.Cart()»',
    ' «keyword.operator --->» «type System.Net.Sockets.SocketException» («constant.numeric 111»): «string.unquoted Refused»',
    ' «keyword.operator --->» «comment.line (Inner Exception #1) »«type Shop.Cart+FullException»: «string.unquoted Full»«comment.line <---»',
    '«type System.Exception»',
    `${at}«type Shop.Cart».«function Add»(«support.type List\`1» «variable.parameter lines», «support.type Int32[,]&» «variable.parameter grid»)${place('/src/my shop (old)/Cart.cs')}`,
    `${at}«type Shop.Cart».«function .ctor»()${place('C:\\src\\Cart.cs')}`,
    `${at}«type Program.<>c».«function <<Main>$>b__0_0»()`,
    `${at}«type Shop.Cache\`1[[System.__Canon, System.Private.CoreLib]]».«function Get[TKey,TValue]»(«support.type System.String»)`,
    `${at}«type Shop.Cart».«function Lines»()«function +MoveNext()»${place('Cart.cs')}`,
    `${at}«function lambda_method1»(«support.type Closure», «support.type Object»)`,
    '   «keyword.control bei» «type Shop.Cart».«function Add»() «keyword.control in» «string.other Cart.cs»:«keyword.control Zeile» «constant.numeric 12».',
    '«comment.line --- End of stack trace from previous location ---»',
    '«comment.line    --- End of inner exception stack trace ---»',
    'A line of the log, at noon (or so), with an exception.',
  ]);
});
