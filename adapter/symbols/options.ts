// Launch keys override environment variables. A command-line flag has overwritten its variable by now.
import os from 'node:os';
import path from 'node:path';
import { badSymbolSetting } from '../errors/symbols';
import type { DebuggingConfiguration } from '../launch/configuration/keys';
import { webUrl } from './http/url';
import { type LogLevel, logLevels } from './report';
import type { UrlRules } from './wildcard';

export type SymbolKeys = Partial<Pick<DebuggingConfiguration, 'symbolOptions' | 'sourceLinkOptions'>> & {
  logging?: { moduleLoad?: boolean };
};
type Keys = Partial<DebuggingConfiguration['symbolOptions']>;

export interface SymbolServer {
  url: URL;
  /** A public server that no setting names is asked only about what is public itself. */
  isForPublicOnly: boolean;
}

export interface SymbolOptions {
  folders: string[];
  /** In the order in which they are asked. */
  servers: SymbolServer[];
  cache: string;
  /** By origin. The values still name their variables. */
  headers: Map<string, Record<string, string>>;
  limits: { downloads: number; seconds: number; megabytes: number };
  filter: Keys['moduleFilter'];
  sourceLink: UrlRules;
  /** The least that is written to the debug console. */
  logLevel: LogLevel | 'off';
  /** Whether the paths and URLs that modules name may be a stranger's, as in a dump. */
  isUntrusted?: boolean;
}

const publicServers = [
  { word: 'microsoft', key: 'searchMicrosoftSymbolServer', url: 'https://msdl.microsoft.com/download/symbols' },
  { word: 'nuget', key: 'searchNuGetOrgSymbolServer', url: 'https://symbols.nuget.org/download/symbols' },
] as const;

export const nugetServer = new URL(publicServers[1].url);

const looksLikeUrl = (text: string): boolean => /^[a-z][a-z\d+.-]*:\/\//i.test(text);
const folderAt = (text: string): string => path.resolve(text.replace(/^~(?=[\\/]|$)/, () => os.homedir()));

export function readSymbolOptions(launch: SymbolKeys, variables: NodeJS.ProcessEnv): SymbolOptions {
  const keys: Keys = launch.symbolOptions ?? {};
  const variable = (name: string): string | undefined => variables[`SHARPSTEP_SYMBOL_${name}`]?.trim() || undefined;
  const limit = (name: string): number | undefined => positive(name, variable(name));
  return {
    folders: (keys.searchPaths ?? []).filter((entry) => !looksLikeUrl(entry)).map(folderAt),
    servers: serversOf(keys, variable('SERVERS')),
    cache: folderAt(keys.cachePath || (variable('CACHE') ?? '~/.dotnet/symbolcache')),
    headers: headersOf(keys, variable('HEADERS')),
    limits: {
      downloads: Math.ceil(keys.maxConcurrentDownloads ?? limit('DOWNLOADS') ?? 4),
      seconds: keys.downloadTimeout ?? limit('TIMEOUT') ?? 30,
      megabytes: keys.maxDownloadSize ?? limit('MAX_SIZE') ?? 100,
    },
    filter: keys.moduleFilter,
    sourceLink: launch.sourceLinkOptions ?? {},
    logLevel: keys.logLevel ?? levelOf(variable('LOG_LEVEL')) ?? (launch.logging?.moduleLoad ? 'info' : 'warning'),
  };
}

/** No message quotes the text that it refuses, which may hold a password. */
function refuse(name: string, expected: string): never {
  throw badSymbolSetting(name, expected);
}

function refuseVariable(name: string, expected: string): never {
  refuse(`--symbol-${name.toLowerCase().replace('_', '-')} or SHARPSTEP_SYMBOL_${name}`, expected);
}

function positive(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  return Number(text) > 0 ? Number(text) : refuseVariable(name, 'a number above 0');
}

function levelOf(text: string | undefined): SymbolOptions['logLevel'] | undefined {
  if (text === undefined) return undefined;
  const levels = [...logLevels, 'off'] as const;
  return levels.find((level) => level === text) ?? refuseVariable('LOG_LEVEL', `one of ${levels.join(', ')}`);
}

function serversOf(keys: Keys, list = 'default'): SymbolServer[] {
  const entries = list.toLowerCase() === 'off' ? [] : list.split(';').flatMap((entry) => entry.trim() || []);
  const words = entries.map((entry) => entry.toLowerCase());
  const listed = entries
    .filter((entry) => !['default', ...publicServers.map(({ word }) => word)].includes(entry.toLowerCase()))
    .map(
      (entry) =>
        webUrl(entry) ?? refuseVariable('SERVERS', 'off, or http(s) URLs, default, microsoft and nuget split by ;'),
    );
  const searched = (keys.searchPaths ?? [])
    .filter(looksLikeUrl)
    .map((entry) => webUrl(entry) ?? refuse('"symbolOptions.searchPaths"', 'a list of folders and http(s) URLs'));
  const wanted = publicServers.flatMap(({ word, key, url }) => {
    const isNamed = keys[key] ?? words.includes(word);
    return isNamed || (keys[key] ?? words.includes('default')) ? { url: new URL(url), isForPublicOnly: !isNamed } : [];
  });
  const refused = publicServers.filter(({ key }) => keys[key] === false).map(({ url }): string => url);

  const own = searched.length > 0 ? searched : listed.filter((url) => !refused.includes(spelling(url)));
  const all = [...own.map((url) => ({ url, isForPublicOnly: false })), ...wanted];
  return all.filter(({ url }, index) => all.findIndex((other) => spelling(other.url) === spelling(url)) === index);
}

const spelling = (url: URL): string => url.href.replace(/\/+$/, '');

function headersOf(keys: Keys, list = ''): SymbolOptions['headers'] {
  const headers: SymbolOptions['headers'] = new Map();
  const add = ({ origin }: URL, more: Record<string, string>): unknown =>
    headers.set(origin, { ...headers.get(origin), ...more });
  for (const entry of list.split(/[;\n]\s*(?=https?:|$)/i).filter(Boolean)) {
    const [, server = '', name = '', value = ''] = /^(\S+)\s+([\w-]+):\s*(.*)$/.exec(entry) ?? [];
    add(webUrl(server) ?? refuseVariable('HEADERS', 'entries like "URL Name: value", split by ;'), { [name]: value });
  }
  for (const [server, more] of Object.entries(keys.headers ?? {})) {
    add(webUrl(server) ?? refuse('Each key of "symbolOptions.headers"', 'an http(s) URL'), more);
  }
  return headers;
}
