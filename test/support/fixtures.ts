// A fixture is test/fixtures/NAME.cs or NAME.vb, or all the C# under test/fixtures/NAME/. It is compiled as a new console project
// would be, the first time that a test asks for it, and kept under build/fixtures by the hash of all that went in.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { runCompiler } from './compiler';
import { compilerDirectory, isRuntimeAsync, referenceAssemblies, runtimeMajor } from './dotnet';
import { findMarker, type Marker, readMarkers } from './markers';
import { repositoryRoot } from './paths';
import { isOn } from './platforms';

export interface CompileOptions {
  optimize?: boolean;
  symbols?: 'portable' | 'embedded' | 'none';
  /** The folder that the symbols name in place of the sources' own, or a whole map from real folders to such names. */
  pathMap?: string | Record<string, string>;
  library?: boolean;
  /** Libraries to compile against. They are copied beside the fixture, and their markers count as its own. */
  references?: Fixture[];
  aspNet?: boolean;
  /** Async methods without state machines, from .NET 11 on. By default, as SHARPSTEP_TEST_RUNTIME_ASYNC says. */
  runtimeAsync?: boolean;
  defines?: string[];
  extraArguments?: string[];
  /** Compiles from this folder in place of test/fixtures. A fixture that the folder lacks is copied there first. */
  sourceDirectory?: string;
}

export interface Fixture {
  name: string;
  /** The path of the assembly. */
  dll: string;
  /** The folder of the assembly. Tests share it: copy it before changing anything. */
  directory: string;
  sources: string[];
  markers: Marker[];
  marker(name: string): Marker;
}

const fixturesDirectory = path.join(repositoryRoot, 'test', 'fixtures');
const cacheDirectory = path.join(repositoryRoot, 'build', 'fixtures');

const consoleUsings = ['', '.Collections.Generic', '.IO', '.Linq', '.Net.Http', '.Threading', '.Threading.Tasks'].map(
  (suffix) => `System${suffix}`,
);
const webUsings = [
  'System.Net.Http.Json',
  ...['Builder', 'Hosting', 'Http', 'Routing'].map((name) => `Microsoft.AspNetCore.${name}`),
  ...['Configuration', 'DependencyInjection', 'Hosting', 'Logging'].map((name) => `Microsoft.Extensions.${name}`),
];

export async function compile(name: string, options: CompileOptions = {}): Promise<Fixture> {
  const assembly = path.basename(name);
  const sources = findSources(name, options.sourceDirectory);
  const isVisualBasic = sources.files.some((file) => file.endsWith('.vb'));
  const language = isVisualBasic ? visualBasicOptions : cSharpOptions(options);
  const args = [...language, ...compilerOptions(options, sources.directory), ...sources.files];
  const generated = generatedFiles(assembly, options);
  const inputs = [compilerDirectory, args, generated, sources.files.map((file) => fs.readFileSync(file, 'latin1'))];
  const digest = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 16);
  const directory = path.join(cacheDirectory, `${assembly}-${digest}`);
  const references = options.references ?? [];

  await fillOnce(directory, async (staging) => {
    for (const reference of references) copyAssemblies(reference.directory, staging);
    for (const [file, text] of Object.entries(generated)) fs.writeFileSync(path.join(staging, file), text);
    const output = [`/out:${path.join(staging, assembly)}.dll`, `/pathmap:${staging}=${directory}`];
    if (isVisualBasic) await runCompiler([...output, ...args], 'vbc');
    else await runCompiler([...output, ...args, path.join(staging, 'GlobalUsings.g.cs')]);
  });

  const markers = [...new Set([...sources.files.flatMap(readMarkers), ...references.flatMap((it) => it.markers)])];
  return {
    name,
    dll: path.join(directory, `${assembly}.dll`),
    directory,
    sources: sources.files,
    markers,
    marker: (markerName) => findMarker(markers, markerName),
  };
}

function findSources(name: string, base = fixturesDirectory): { directory: string; files: string[] } {
  const entryIn = (directory: string) =>
    [`${name}.cs`, `${name}.vb`, name].find((entry) => fs.existsSync(path.join(directory, entry)));
  const entry = entryIn(base) ?? entryIn(fixturesDirectory);
  if (!entry) throw new Error(`There is no fixture ${name}.cs or ${name}/ in ${base}.`);
  const location = path.join(base, entry);
  // Without a filter, Node 22 on Windows garbles a path with letters beyond ASCII.
  const whole = { recursive: true, filter: () => true };
  if (!fs.existsSync(location)) fs.cpSync(path.join(fixturesDirectory, entry), location, whole);
  if (entry !== name) return { directory: path.dirname(location), files: [location] };
  const files = fs
    .readdirSync(location, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.cs') && !/(^|[\\/])(bin|obj)[\\/]/.test(file))
    .sort();
  return { directory: location, files: files.map((file) => path.join(location, file)) };
}

function frameworksOf({ aspNet }: CompileOptions): string[] {
  return aspNet ? ['Microsoft.NETCore.App', 'Microsoft.AspNetCore.App'] : ['Microsoft.NETCore.App'];
}

const visualBasicOptions = ['/nostdlib', '/vbruntime*', '/optioninfer+', `/imports:${consoleUsings.join()}`];

function cSharpOptions({ optimize, defines = [], runtimeAsync = isRuntimeAsync }: CompileOptions): string[] {
  const versions = Array.from({ length: runtimeMajor - 4 }, (_, index) => `NET${index + 5}_0_OR_GREATER`);
  const allDefines = [optimize ? 'RELEASE' : 'DEBUG', 'TRACE', 'NET', `NET${runtimeMajor}_0`, ...versions, ...defines];
  if (isOn('win32')) allDefines.push('WINDOWS');
  const features = runtimeAsync ? ['/features:runtime-async=on'] : [];
  return ['/nostdlib+', '/nullable:enable', '/unsafe+', '/warn:0', `/define:${allDefines.join(';')}`, ...features];
}

function compilerOptions(options: CompileOptions, sourceDirectory: string): string[] {
  const { optimize, symbols = 'portable', pathMap = {}, references = [], extraArguments = [] } = options;
  const mappings = Object.entries(typeof pathMap === 'string' ? { [sourceDirectory]: pathMap } : pathMap);
  const assemblies = [...frameworksOf(options).flatMap(referenceAssemblies), ...references.map(({ dll }) => dll)];
  return [
    ...['/deterministic+', '/langversion:latest'],
    `/target:${options.library ? 'library' : 'exe'}`,
    optimize ? '/optimize+' : '/optimize-',
    ...(symbols === 'none' ? ['/debug-'] : ['/debug+', `/debug:${symbols}`]),
    ...mappings.map(([from, to]) => `/pathmap:${from}=${to}`),
    ...assemblies.map((assembly) => `/reference:${assembly}`),
    ...extraArguments,
  ];
}

function generatedFiles(assembly: string, options: CompileOptions): Record<string, string> {
  const usings = options.aspNet ? [...consoleUsings, ...webUsings] : consoleUsings;
  const files = { 'GlobalUsings.g.cs': usings.map((name) => `global using global::${name};\n`).join('') };
  if (options.library) return files;
  const frameworks = frameworksOf(options).map((name) => ({ name, version: `${runtimeMajor}.0.0` }));
  const runtimeOptions = { tfm: `net${runtimeMajor}.0`, frameworks };
  return { ...files, [`${assembly}.runtimeconfig.json`]: JSON.stringify({ runtimeOptions }, null, 2) };
}

function copyAssemblies(from: string, to: string): void {
  for (const file of fs.readdirSync(from).filter((name) => /\.(dll|pdb)$/.test(name))) {
    fs.copyFileSync(path.join(from, file), path.join(to, file));
  }
}

/** The folder appears whole or not at all, so that runs side by side may race to make it. */
async function fillOnce(directory: string, fill: (staging: string) => Promise<void>): Promise<void> {
  if (fs.existsSync(directory)) return;
  fs.mkdirSync(cacheDirectory, { recursive: true });
  const staging = fs.mkdtempSync(`${directory}.`);
  try {
    await fill(staging);
    fs.renameSync(staging, directory);
  } catch (error) {
    if (!fs.existsSync(directory)) throw error;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}
