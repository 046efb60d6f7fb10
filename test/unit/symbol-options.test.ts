// Nothing here makes a request, which is why it can look at the public servers.
import assert from 'node:assert/strict';
import os from 'node:os';
import path from 'node:path';
import { readLaunchConfiguration } from '../../adapter/launch/configuration/read';
import { readSymbolOptions } from '../../adapter/symbols/options';
import { SourceLink } from '../../adapter/symbols/source-link';

const optionsOf = (symbolOptions: object, variables: NodeJS.ProcessEnv = {}) =>
  readSymbolOptions(
    readLaunchConfiguration({ symbolOptions }, (warning) => assert.fail(warning)),
    variables,
  );

describe('the symbol options', () => {
  const microsoft = 'https://msdl.microsoft.com/download/symbols';
  const nuget = 'https://symbols.nuget.org/download/symbols';
  const [one, two] = ['http://127.0.0.1:1/one', 'http://127.0.0.1:2/two'];

  const forPublic = (url: string) => `${url} for public modules`;

  const servers: [keys: object, variable: string | undefined, expected: string[]][] = [
    [{}, undefined, [forPublic(microsoft), forPublic(nuget)]],
    [{}, `${one};Default;nuget`, [one, forPublic(microsoft), nuget]],
    [{ searchMicrosoftSymbolServer: true }, undefined, [microsoft, forPublic(nuget)]],
    [{}, 'off', []],
    [{}, `${one}; ${two};`, [one, two]],
    [{}, `${one};nuget`, [one, nuget]],
    [{ searchPaths: ['/pdbs', one] }, undefined, [one, forPublic(microsoft), forPublic(nuget)]],
    [{ searchPaths: [one] }, 'off', [one]],
    [{ searchPaths: [one] }, two, [one]],
    [{ searchPaths: ['/pdbs'] }, two, [two]],
    [{ searchPaths: [nuget] }, undefined, [nuget, forPublic(microsoft)]],
    [{ searchMicrosoftSymbolServer: false }, undefined, [forPublic(nuget)]],
    [{ searchMicrosoftSymbolServer: false }, `${microsoft}/`, []],
    [{ searchNuGetOrgSymbolServer: true }, 'off', [nuget]],
  ];
  for (const [keys, variable, expected] of servers) {
    it(`give ${expected.length} servers for ${JSON.stringify(keys)} and ${variable ?? 'no variable'}`, () => {
      const found = optionsOf(keys, { SHARPSTEP_SYMBOL_SERVERS: variable }).servers;
      assert.deepEqual(
        found.map(({ url, isForPublicOnly }) => (isForPublicOnly ? forPublic(url.href) : url.href)),
        expected,
      );
    });
  }

  it('have defaults, which variables beat, which launch keys beat', () => {
    assert.equal(optionsOf({}).cache, path.join(os.homedir(), '.dotnet', 'symbolcache'));
    assert.deepEqual(optionsOf({}).limits, { downloads: 4, seconds: 30, megabytes: 100 });
    const variables = { SHARPSTEP_SYMBOL_DOWNLOADS: '1', SHARPSTEP_SYMBOL_MAX_SIZE: '2', SHARPSTEP_SYMBOL_CACHE: '/a' };
    const { limits, cache } = optionsOf({ maxDownloadSize: 3, cachePath: '~/b' }, variables);
    assert.deepEqual(limits, { downloads: 1, seconds: 30, megabytes: 3 });
    assert.equal(cache, path.join(os.homedir(), 'b'));
  });

  it('keep headers by origin', () => {
    const variables = { SHARPSTEP_SYMBOL_HEADERS: `${one} Cookie: a=1; b=2; ${two} Key: $KEY` };
    assert.deepEqual(Object.fromEntries(optionsOf({ headers: { [two]: { Team: 'x' } } }, variables).headers), {
      'http://127.0.0.1:1': { Cookie: 'a=1; b=2' },
      'http://127.0.0.1:2': { Key: '$KEY', Team: 'x' },
    });
  });

  it('refuse a server that is not http(s), without quoting it', () => {
    const refusal = (error: Error) =>
      /SHARPSTEP_SYMBOL_SERVERS must be/.test(error.message) && !/secret/.test(error.message);
    assert.throws(() => optionsOf({}, { SHARPSTEP_SYMBOL_SERVERS: 'ftp://me:secret@127.0.0.1' }), refusal);
  });
});

describe('Source Link', () => {
  const documents = {
    'C:\\src\\*': 'https://example.test/all/*?v=1',
    'C:\\src\\lib\\*': 'https://example.test/lib/*',
    'C:\\src\\One.cs': 'https://example.test/one',
    '/local/*': 'file:///*',
  };
  const urls: [string, string | undefined][] = [
    ['C:\\src\\a b\\C#.cs', 'https://example.test/all/a%20b/C%23.cs?v=1'],
    ['c:\\SRC\\lib/Deep/File.cs', 'https://example.test/lib/Deep/File.cs'],
    ['C:\\src\\one.cs', 'https://example.test/one'],
    ['/local/File.cs', undefined],
    ['/other/File.cs', undefined],
  ];
  for (const [file, url] of urls) {
    it(`maps ${file} to ${url ?? 'nothing'}`, () => {
      assert.equal(new SourceLink(JSON.stringify({ documents })).urlOf(file)?.href, url);
    });
  }

  it('maps nothing when it is not what it should be', () => {
    for (const json of ['{', 'null', '{"documents":{"*":1}}'])
      assert.equal(new SourceLink(json).urlOf('/a.cs'), undefined);
  });
});
