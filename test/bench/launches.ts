// F5 on a project, from the start of the adapter, beside the SDK's own command. Each side has a copy of the project.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { lazy } from '../../adapter/metadata/memo';
import { debug, dotnet, temporaryDirectory } from '../support';
import { descendantsOf, kill } from '../support/processes';
import { projectIn } from '../support/projects';
import { type Adapter, time } from './trial';
import type { Workload } from './workloads';

// What the tests turn off to save time, a user has on.
const asForUsers = { RunAnalyzers: undefined };
const env = () => ({ ...process.env, ...asForUsers });

const libraryWith = (price: number) => `public static class Prices { public static int Of(string name) => ${price}; }`;
const tests = `public class PriceTests
{
    [Fact]
    public void Known() => Assert.True(Prices.Of("tea") > 0); // @first

    [Fact]
    public void Other() => Assert.True(Prices.Of("jam") > 0);
}`;

/** The SDK's templates of a web API, a library and xUnit tests. */
class Shop {
  private readonly folder = temporaryDirectory();
  private price = 1;

  static async create(): Promise<Shop> {
    const shop = new Shop();
    for (const [name, template] of Object.entries({ Prices: 'classlib', Web: 'web', Tests: 'xunit' }))
      await dotnet(shop.folder, 'new', template, '--name', name, '--no-restore', '--no-update-check');
    const reference = '<ItemGroup><ProjectReference Include="../Prices/Prices.csproj" /></ItemGroup>$&';
    for (const name of ['Web', 'Tests']) shop.edit(`${name}/${name}.csproj`, /<\/Project>/, reference);
    shop.edit('Web/Program.cs', /^/, 'Console.WriteLine($"price {Prices.Of("tea")}"); // @first\n');
    shop.edit('Tests/UnitTest1.cs', /[^]*/, tests);
    shop.changePrice();
    return shop;
  }

  changePrice(): void {
    this.edit('Prices/Class1.cs', /[^]*/, libraryWith(++this.price));
  }

  async debug({ options }: Adapter, name: string, keys: object = {}): Promise<number> {
    const project = projectIn(path.join(this.folder, name));
    const adapter = { ...options, env: { ...options.env, ...asForUsers } };
    const started = performance.now();
    const program = await debug(project, {
      breakAt: 'first',
      launch: { project: project.directory, ...keys },
      adapter,
    });
    const elapsed = performance.now() - started;
    assert.equal(await program.valueOf('Prices.Of("tea")'), String(this.price));
    await program.end();
    return elapsed;
  }

  /** To the first line that the program prints. */
  async run(): Promise<number> {
    const started = performance.now();
    const run = spawn('dotnet', ['run', '--urls', 'http://127.0.0.1:0'], {
      cwd: path.join(this.folder, 'Web'),
      env: env(),
    });
    const ended = once(run, 'exit');
    for await (const line of createInterface(run.stdout)) {
      if (!line.startsWith('price')) continue;
      const elapsed = performance.now() - started;
      // Not the compiler's server, which the next build is to find.
      kill(descendantsOf(Number(run.pid)).filter(({ name }) => name === 'Web'));
      await ended;
      assert.equal(line, `price ${this.price}`);
      return elapsed;
    }
    return assert.fail('The program has not started.');
  }

  test(): Promise<number> {
    return time(async () => {
      const options = { cwd: path.join(this.folder, 'Tests'), env: env() };
      const { stdout } = await promisify(execFile)('dotnet', ['test', '--filter', oneTest], options);
      assert.match(stdout, /Passed: +1,/);
    });
  }

  /** To its end, as `dotnet test` has no stop. */
  async debugTest({ options }: Adapter, test: object): Promise<number> {
    const project = projectIn(path.join(this.folder, 'Tests'));
    const adapter = { ...options, env: { ...options.env, ...asForUsers } };
    const started = performance.now();
    const program = await debug(project, { launch: { project: project.directory, test }, adapter });
    const elapsed = performance.now() - started;
    assert.deepEqual(
      program.events('sharpstep/testResult').map(({ outcome }) => outcome),
      ['passed'],
    );
    await program.end();
    return elapsed;
  }

  private edit(file: string, before: RegExp, after: string): void {
    const full = path.join(this.folder, file);
    fs.writeFileSync(
      full,
      fs
        .readFileSync(full, 'utf8')
        .replace(/^\uFEFF/, '')
        .replace(before, after),
    );
  }
}

const oneTest = 'FullyQualifiedName=PriceTests.Known';
const [own, ofSdk] = [lazy(() => Shop.create()), lazy(() => Shop.create())];

/** The first turn of each side is not counted: it builds the project, and starts the compiler's server. */
function row(
  name: string,
  withEdit: boolean,
  launch: (shop: Shop, adapter: Adapter) => Promise<number>,
  command: (shop: Shop) => Promise<number>,
): Workload {
  const warm = new Set<Shop>();
  const measure = async (shop: Shop, work: () => Promise<number>): Promise<number> => {
    if (!warm.has(shop)) await work();
    warm.add(shop);
    if (withEdit) shop.changePrice();
    return work();
  };
  return {
    name,
    unit: 'ms',
    async measure(adapter) {
      assert.equal(adapter.name, 'Sharpstep', 'It builds no project.');
      const shop = await own();
      return measure(shop, () => launch(shop, adapter));
    },
    async undebugged() {
      const shop = await ofSdk();
      return measure(shop, () => command(shop));
    },
  };
}

const web = [(shop: Shop, adapter: Adapter) => shop.debug(adapter, 'Web'), (shop: Shop) => shop.run()] as const;
const test = [
  (shop: Shop, adapter: Adapter) => shop.debugTest(adapter, { names: ['PriceTests.Known'] }),
  (shop: Shop) => shop.test(),
] as const;

export const launchWorkloads: Workload[] = [
  row('F5 to the first stop, nothing changed', false, ...web),
  row('F5 to the first stop, after an edit', true, ...web),
  row('F5 on one test, nothing changed', false, ...test),
  row('F5 on one test, after an edit', true, ...test),
];
