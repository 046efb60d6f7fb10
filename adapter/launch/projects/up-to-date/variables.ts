import { createHash } from 'node:crypto';

/** The SDK's tools read these by themselves. */
const ofTools = /DOTNET|MSBUILD|NUGET|ROSLYN|^COMPlus_/i;

function digest(salt: string, isRead: (name: string) => boolean): Buffer {
  const variables = Object.entries(process.env).filter(([name]) => isRead(name));
  const lines = variables.map(([name, value]) => `${name}=${value}`).sort();
  return createHash('sha256')
    .update(JSON.stringify([salt, ...lines]))
    .digest();
}

/** Of the variables that MSBuild would take for one of these properties, whose names are in upper case. */
export function digestOfVariables(salt: string, properties: string): Buffer {
  const names = new Set(properties.split(' '));
  return digest(salt, (name) => names.has(name.toUpperCase()));
}

export const digestOfToolVariables = (salt: string): Buffer => digest(salt, (name) => ofTools.test(name));
