import path from 'node:path';
import type { BuiltProject } from '../projects/build';
import { readTextFile } from '../settings/text-file';

/** The XML of the project's .runsettings file, or of an empty one, ready for the runner. */
export function runSettingsOf({ file, properties }: BuiltProject): string {
  const settingsFile = properties.RunSettingsFilePath.replaceAll('\\', '/');
  const xml = settingsFile && readTextFile(path.resolve(path.dirname(file), settingsFile), 'RunSettingsFilePath');
  return asOnCommandLine(xml || '<RunSettings />');
}

/** Left alone, the runner tells the frameworks that an IDE drives it, and NUnit then ignores the filter. */
export function asOnCommandLine(xml: string): string {
  const setting = '<DesignMode>false</DesignMode>';
  const plain = xml
    .replace(/<!--[^]*?-->|<DesignMode>[^<]*<\/DesignMode>/g, '')
    .replace(/<(RunSettings|RunConfiguration)\s*\/>/g, '<$1></$1>');
  return plain.includes('</RunConfiguration>')
    ? plain.replace('</RunConfiguration>', `${setting}$&`)
    : plain.replace('</RunSettings>', `<RunConfiguration>${setting}</RunConfiguration>$&`);
}
