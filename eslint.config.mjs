import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const askThePlatform = 'This depends on the system or the processor. Put it behind the interface in adapter/platform.';
const hostChecks = {
  process: ['platform', 'arch', 'kill', 'getuid', 'geteuid', 'getgid', 'getegid'],
  os: ['platform', 'arch', 'type', 'machine', 'endianness'],
};
/** Linux's own folders, and the names of native libraries. A selector cannot have a plain slash. */
const systemNames = String.raw`/(^|\W)\x2f(proc|sys|dev|tmp|bin)\b|\w\.(so|dylib)\b/`;

export default defineConfig(
  { ignores: ['dist', 'build', '**/bin', '**/obj'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['adapter/**/*.ts', 'extension/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unnecessary-condition': ['error', { allowConstantLoopConditions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      eqeqeq: 'error',
    },
  },
  {
    files: ['adapter/**/*.ts'],
    ignores: ['adapter/platform/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...Object.entries(hostChecks).flatMap(([object, properties]) =>
          properties.map((property) => ({ object, property, message: askThePlatform })),
        ),
      ],
      'no-restricted-imports': ['error', { name: 'node:os', importNames: hostChecks.os, message: askThePlatform }],
      'no-restricted-syntax': [
        'error',
        { selector: `Literal[raw=${systemNames}], TemplateElement[value.raw=${systemNames}]`, message: askThePlatform },
      ],
    },
  },
  {
    files: ['test/**/*.ts', 'scripts/*.ts'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: globals.mocha },
  },
);
