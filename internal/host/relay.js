import {spawnSync} from 'node:child_process';

const program = "session-orchestrator";

/** @typedef {{systemMessage?: string, additionalContext?: string, refusal?: string}} Reply */

/**
 * Returns the way to the program's hook for a host.
 *
 * @param {string} host
 */
export function connect(host) {
    /** @type {Map<string, string[]>} Context waits here for an event that can carry it to the model. */
    const unsaid = new Map();
    return {
        /**
         * Sends one event, and returns why it is refused, if it is. It never throws, since
         * that would fail a tool call. It waits, so that events keep their order and outlast a quit.
         *
         * @param {string} session
         * @param {object} payload
         * @param {(message: string) => void} show
         */
        send(session, payload, show) {
            try {
                const {stdout} = spawnSync(program, ['hook', host], {
                    input: JSON.stringify(payload), encoding: 'utf8', timeout: 30_000, killSignal: 'SIGKILL', windowsHide: true,
                });
                /** @type {Reply} */
                const {systemMessage, additionalContext, refusal} = JSON.parse(stdout);
                if (additionalContext)
                    unsaid.set(session, [...unsaid.get(session) ?? [], additionalContext]);
                if (systemMessage)
                    show(systemMessage);
                return refusal;
            } catch {
                return undefined;
            }
        },

        /**
         * Returns the context that a session's model has yet to get.
         *
         * @param {string} session
         */
        take(session) {
            const text = unsaid.get(session)?.join('\n\n');
            unsaid.delete(session);
            return text;
        },
    };
}
