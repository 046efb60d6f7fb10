import assert from 'node:assert/strict';
import path from 'node:path';
import { PlatformOptions } from '../../adapter/launch/tests/platform-options';
import { RunSettings } from '../../adapter/launch/tests/run-settings';
import { folderWith } from '../support/launching';

const read = (text: string | Buffer) =>
  RunSettings.read(path.join(folderWith({ 'a.runsettings': text }), 'a.runsettings'), 'Key');

describe('a .runsettings file', () => {
  const text = `<?xml version="1.0" encoding="utf-16"?>
<RunSettings xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <NUnit><RunConfiguration><TestCaseFilter>Other</TestCaseFilter></RunConfiguration></NUnit>
  <RunConfiguration >
    <DesignMode>true</DesignMode>
    <ResultsDirectory>..\\results</ResultsDirectory>
    <TestCaseFilter>
      Category!=Gefährlich&amp;Name!~Drop<!-- or Truncate -->
    </TestCaseFilter>
    <EnvironmentVariables><KEY>&lt;!-- $&amp; --&gt;</KEY></EnvironmentVariables>
  </RunConfiguration>
</RunSettings>`;

  it('gives its filter and variables, however it was saved', () => {
    for (const saved of [text, Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')]) {
      const { filter, env } = read(saved);
      assert.deepEqual([filter?.text, env], ['Category!=Gefährlich&Name!~Drop', { KEY: '<!-- $& -->' }]);
    }
  });

  it('goes to the runner with its values intact, full paths, and design mode off', () => {
    const xml = read(text).forVSTest();
    assert.deepEqual(read(xml).env, { KEY: '<!-- $& -->' });
    assert.deepEqual(xml.match(/<DesignMode>.*?</g), ['<DesignMode>false<']);
    assert.match(xml, /<ResultsDirectory>\/[^.\\<]*\/results</);
    assert.deepEqual(read(read(text).forPlatform()).env, {});
  });

  it('is refused where it cannot be read, as its filter would be lost', () => {
    assert.throws(() => read(text.replace('&amp;Name', '&Name')), /a.runsettings:\d+: This is not valid XML.*"&amp;"/);
    assert.throws(() => read(text.replace('</TestCaseFilter>\n', '\n')), /not valid XML/);
    assert.throws(() => read(''), /not valid XML/);
    assert.throws(() => read('<Project />'), /not a .runsettings file/);
  });
});

describe("the platform's options", () => {
  it('are found in every spelling, and in response files', () => {
    const folder = folderWith({ 'more.rsp': '# --filter never\r\n--filter "c d"\r\n--coverage-output x\r\n' });
    const options = new PlatformOptions(folder);
    options.add('--filter', 'a=1', '--Filter:b=2', '--other', 'x', 'y', '@more.rsp', "-filter='e'");
    assert.deepEqual(options.take('filter'), ['a=1', 'b=2', 'c d', 'e']);
    assert.deepEqual(options.drop(/^coverage/), ['coverage-output']);
    assert.deepEqual(options.args, ['--other', 'x', 'y']);
  });
});
