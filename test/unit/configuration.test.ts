import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { attachKeys, debuggingKeys, launchKeys } from '../../adapter/launch/configuration/keys';
import { readLaunchConfiguration } from '../../adapter/launch/configuration/read';
import { repositoryRoot } from '../support/paths';

type Key = v.NullishSchema<v.GenericSchema & { message: string }, unknown>;

const entriesOf = (schema: object): v.ObjectEntries | undefined =>
  'entries' in schema
    ? (schema.entries as v.ObjectEntries)
    : 'pipe' in schema
      ? (schema.pipe as object[]).map(entriesOf).find(Boolean)
      : undefined;

function rowsOf(keys: v.ObjectEntries, prefix = ''): string[][] {
  return Object.entries(keys as Record<string, Key>).flatMap(([name, key]) => {
    const inner = entriesOf(key.wrapped);
    const fallback: unknown = inner ? undefined : v.getDefault(key);
    return [
      [
        `\`${prefix}${name}\``,
        key.wrapped.message,
        fallback === undefined ? '' : `\`${JSON.stringify(fallback)}\``,
        v.getDescription(key.wrapped) ?? '',
      ],
      ...rowsOf(inner ?? {}, `${prefix}${name}.`),
    ];
  });
}

function warningsFor(configuration: object): string[] {
  const warnings: string[] = [];
  readLaunchConfiguration(configuration, (warning) => warnings.push(warning));
  return warnings;
}

describe('the configuration keys', () => {
  it('are all in the manual, as they are declared', () => {
    const page = fs.readFileSync(path.join(repositoryRoot, 'docs', 'configuration.md'), 'utf8');
    const rows = page.match(/^\| `.*/gm)?.map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
    assert.deepEqual(rows, rowsOf({ ...launchKeys, ...attachKeys, ...debuggingKeys }));
  });

  it('take an entry that was written for the coreclr type', () => {
    const entry = {
      ...{ name: '.NET Core Launch (web)', type: 'sharpstep', request: 'launch', preLaunchTask: 'build' },
      ...{ program: 'Shop.dll', args: [], cwd: '.', stopAtEntry: false, checkForDevCert: true },
      serverReadyAction: { action: 'openExternally', pattern: 'Now listening on: (\\S+)' },
      env: { ASPNETCORE_ENVIRONMENT: 'Development' },
      sourceFileMap: { '/Views': 'Views' },
      __sessionId: '1',
    };
    assert.deepEqual(warningsFor(entry), []);
  });

  it('are suggested for a key that is nearly one of them', () => {
    const suggestions = warningsFor({ justmycode: false, arguments: [], logging: { modules: true }, zzzzzzzz: 1 });
    assert.deepEqual(
      suggestions.map((warning) => warning.match(/"[\w.]+"/g)?.join(' ')),
      ['"justmycode" "justMyCode"', '"arguments" "args"', '"zzzzzzzz"', '"logging.modules" "moduleLoad"'],
    );
  });

  it('name the very item that has the wrong type', () => {
    assert.throws(() => warningsFor({ args: ['--port', 80] }), /"args\[1\]".*must be a string, but it is 80/);
    assert.throws(() => warningsFor({ console: 'terminal' }), /must be one of "internalConsole"/);
  });
});
