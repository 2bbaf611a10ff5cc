// For the GNOME Shell extension and the relays. .ci/desktop and .ci/relays copy this beside the ESLint that they install.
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
