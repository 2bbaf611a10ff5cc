// For the GNOME Shell extension. .ci/desktop copies this beside the ESLint that it installs.
import js from '@eslint/js';

export default [
    js.configs.recommended,
    {
        languageOptions: {
            ecmaVersion: 2022, // what GNOME 45 runs
            globals: {TextDecoder: 'readonly'},
        },
        rules: {
            'eqeqeq': 'error',
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
            'require-await': 'error',
        },
    },
];
