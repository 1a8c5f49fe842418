import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-shadow': 'error', 'no-var': 'error' } },
  { languageOptions: { globals: globals.browser } },
  { files: ['bench/**', 'tests/**', 'web/figure.js'], languageOptions: { globals: globals.node } },
  { files: ['lessons/site/**'], languageOptions: { sourceType: 'script' } },
];
