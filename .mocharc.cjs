module.exports = {
  require: ['tsx/cjs', 'test/support/hooks.ts'],
  // Files named on the command line replace the whole suite.
  spec: process.argv.some((argument) => argument.endsWith('.test.ts')) ? [] : ['test/**/*.test.ts'],
  // Only a guard against a hang: no test asserts on time.
  timeout: 180_000,
  slow: 10_000,
};
