export const libraries = {
  runtime: 'libcoreclr.so',
  debugging: 'libmscordbi.so',
  dataAccess: 'libmscordaccore.so',
} as const;

export const identifier = `linux-${process.arch}`;
