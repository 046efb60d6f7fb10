const key = Buffer.from('Assembly Version\0', 'utf16le');
const longestVersion = '65535.65535.65535.65535\0'.length;

/** The assembly's version as the compilers repeat it among the strings of the Win32 version resource. */
export function statedVersion(resources: Buffer): string | undefined {
  const start = resources.indexOf(key);
  if (start === -1) return undefined;
  const value = resources.subarray(start + key.length).toString('utf16le', 0, 2 * (longestVersion + 1));
  // Padding aligns the value to four bytes.
  return /^\0?(\d+(?:\.\d+){3})\0/.exec(value)?.[1];
}
