#!/usr/bin/env node
// The command of the npm package: it starts the program from the package for this platform.
// Hooks never come this way, since `install` gives them the program itself.
// @ts-check
'use strict';

const {spawn} = require('node:child_process');
const {name, optionalDependencies} = require('./package.json');

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
    console.error(`session-orchestrator: ${message}`);
    process.exit(1);
}

/** @returns {string} */
function findProgram() {
    const platform = `${process.platform}-${process.arch}`;
    if (!(`${name}-${platform}` in optionalDependencies))
        fail(`npm has no build of it for ${platform}\n  build it with Go, as the README says`);
    try {
        return require.resolve(`${name}-${platform}/bin/session-orchestrator${process.platform === 'win32' ? '.exe' : ''}`);
    } catch {
        return fail(`its program is in the package ${name}-${platform}, which is not installed\n  install ${name} again, without --omit=optional`);
    }
}

const child = spawn(findProgram(), process.argv.slice(2), {stdio: 'inherit'});
child.on('error', error => fail(error.message));

/** @type {NodeJS.Signals[]} */
const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
for (const signal of signals) {
    process.on(signal, () => {
        if (signal !== 'SIGINT' || !process.stdin.isTTY) // a terminal's Ctrl-C has reached it already
            child.kill(signal);
    });
}
child.on('exit', (status, signal) => {
    if (signal) {
        process.removeAllListeners(signal);
        process.kill(process.pid, signal);
    }
    process.exitCode = status ?? 1;
});
