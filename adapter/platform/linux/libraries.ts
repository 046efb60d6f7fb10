export const libraries = {
  runtime: 'libcoreclr.so',
  debugging: 'libmscordbi.so',
  dataAccess: 'libmscordaccore.so',
} as const;
