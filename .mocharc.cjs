module.exports = {
  require: ['tsx/cjs', 'test/support/hooks.ts'],
  // Only a guard against a hang: no test asserts on time.
  timeout: 180_000,
  slow: 10_000,
};
