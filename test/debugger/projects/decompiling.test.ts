import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, dotnet, newProject } from '../../support';
import { lineWith, markedLine, stepThrough } from '../../support/decompiled';
import { projectIn } from '../../support/projects';

describe('Newtonsoft.Json from NuGet, with no symbols', () => {
  it('is stepped into, and has its locals', async () => {
    const project = await newProject('console', 'Reader');
    await dotnet(project, 'add', 'package', 'Newtonsoft.Json', '--version', '13.0.3', '--no-restore');
    fs.writeFileSync(
      path.join(project, 'Program.cs'),
      `var order = Newtonsoft.Json.Linq.JObject.Parse("{ 'mugs': 6 }", null); // @parse
      Console.WriteLine(order);`,
    );
    const program = await debug(projectIn(project), { breakAt: 'parse', launch: { project, justMyCode: false } });

    await stepThrough(program, 'stepIn', ['using JsonReader jsonReader = new JsonTextReader(new StringReader(json));']);
    const { source } = program.topFrame;
    assert.equal(source?.origin, 'decompiled from Newtonsoft.Json.dll');
    await stepThrough(program, 'stepOver', ['JObject result = Load(jsonReader, settings);']);
    assert.equal(await program.valueOf('jsonReader.TokenType'), 'None');

    const breakpoints = [{ line: await lineWith(program, source, 'while (jsonReader.Read())') }];
    await program.client.request('setBreakpoints', { source, breakpoints });
    await program.continue();
    assert.equal(await markedLine(program), 'while (jsonReader.Read())');
    assert.deepEqual(Object.keys(await program.locals()), ['json', 'settings', 'jsonReader', 'result']);
    assert.equal(await program.valueOf('result.Count'), '1');

    await program.stepOut();
    assert.equal(program.marker, 'parse');
  });
});
