import { type Command, Option } from 'commander';

const flags = {
  'servers <list>': 'URLs, microsoft, nuget and default (both, for public modules only), split by ";"; or off',
  'cache <folder>': 'where downloads are kept (default: ~/.dotnet/symbolcache)',
  'headers <list>': 'entries like \'URL Authorization: Bearer $TOKEN\', split by ";"',
  'downloads <count>': 'how many run at once (default: 4)',
  'timeout <seconds>': 'the time that each download has (default: 30)',
  'max-size <megabytes>': 'the size that each download may have (default: 100)',
  'log-level <level>': 'debug, info, warning or off (default: warning)',
};

/** Each flag sets the variable of its name, and so reaches the debugger in this process or in one that it starts. */
export function addSymbolFlags(command: Command): void {
  for (const [flag, description] of Object.entries(flags)) {
    const option = new Option(`--symbol-${flag}`, description).helpGroup('Symbols (or SHARPSTEP_SYMBOL_…):');
    const variable = `SHARPSTEP_${option.name().toUpperCase().replaceAll('-', '_')}`;
    command.addOption(option).on(`option:${option.name()}`, (value: string) => (process.env[variable] = value));
  }
}
