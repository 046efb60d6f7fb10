import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { CommandRun, dotnet, newProject, sharpstep } from '../../support';

function placeOf(text: string, file: string): string {
  const index = fs
    .readFileSync(file, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text));
  assert.notEqual(index, -1, `${file} has no line with ${text}.`);
  return `${path.basename(file)}:${index + 1}`;
}

describe('sharpstep trace on a new project', () => {
  it('shows the values of a console program that uses a NuGet package', async () => {
    const cwd = await newProject('console', 'Greeter');
    await dotnet(cwd, 'add', 'package', 'Newtonsoft.Json', '--version', '13.0.3', '--no-restore');
    const source = path.join(cwd, 'Program.cs');
    fs.writeFileSync(
      source,
      `using Newtonsoft.Json;
      var settings = new JsonSerializerSettings { MaxDepth = 5 };
      var formatting = Formatting.None;
      var json = JsonConvert.SerializeObject(args, formatting, settings);
      Console.WriteLine(json);`,
    );
    const place = placeOf('WriteLine', source);

    const run = await sharpstep(['trace', '.', '--at', place, '--json', '--', 'Ada'], { cwd });

    assert.equal(await run.exitCode(), 0, run.stderr);
    const [{ values }] = run.records;
    assert.equal(values.json, String.raw`"[\"Ada\"]"`);
    assert.equal(values.formatting, 'None');
    assert.match(values.args, /\{ "Ada" \}$/);
    assert.match(values.settings, /JsonSerializerSettings \{/);
  });

  it('shows the values in the request handler of a web API', async () => {
    const cwd = await newProject('webapi', 'Weather');
    const place = placeOf('return forecast;', path.join(cwd, 'Program.cs'));
    const run = new CommandRun(['trace', '.', '--at', place, '--json', '--', '--urls', 'http://127.0.0.1:0'], { cwd });
    const [, address] = await run.waitFor(/Now listening on: (\S+)\s/);

    const forecast = (await (await fetch(`${address}/weatherforecast`)).json()) as Record<string, unknown>[];

    await run.waitFor(/"hit".*\n/);
    const [{ values }] = run.records;
    const shown = [...values.forecast.matchAll(/TemperatureC = (-?\d+).*?Summary = "(\w+)"/g)];
    assert.deepEqual(
      shown.map(([, degrees, summary]) => [Number(degrees), summary]),
      forecast.map(({ temperatureC, summary }) => [temperatureC, summary]),
    );
    await run.pressControlC();
    assert.equal(await run.exitCode(), 130);
  });

  it("shows the compiler's errors when the project does not build", async () => {
    const cwd = await newProject('console', 'Broken');
    fs.writeFileSync(path.join(cwd, 'Program.cs'), 'Console.WriteLine(missing);');
    const run = await sharpstep(['trace', 'Broken.csproj', '--at', 'Program.cs:1'], { cwd });
    assert.match(run.stderr, /error CS0103/);
    assert.deepEqual([run.stdout, await run.exitCode()], ['', 1]);
  });
});
