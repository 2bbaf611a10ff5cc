// Reads the state file that session-orchestrator's hooks write.

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';

Gio._promisify(Gio.File.prototype, 'query_info_async');
Gio._promisify(Gio.File.prototype, 'load_contents_async');

/** The states, by rising priority. */
const STATES = ['idle', 'working', 'approval', 'error'];
const MAX_BYTES = 4 * 1024 * 1024;

/**
 * @typedef {object} Session
 * @property {string} agent - the host's name, such as claude
 * @property {string} state - one of STATES
 * @property {string} project - the last part of its path, or empty
 * @property {number} since - when the state began, in seconds since 1970
 */

/**
 * Reads without blocking the shell. It rejects when the file is missing or makes no sense.
 *
 * @param {Gio.Cancellable} cancellable - ends the read
 * @returns {Promise<Session[]>} the sessions, the most urgent first
 */
export async function readSessions(cancellable) {
    const file = Gio.File.new_build_filenamev([GLib.get_user_cache_dir(), 'agent-status-indicator', 'state.json']);
    const info = await file.query_info_async(
        'standard::type,standard::size', Gio.FileQueryInfoFlags.NONE, GLib.PRIORITY_DEFAULT, cancellable);
    if (info.get_file_type() !== Gio.FileType.REGULAR || info.get_size() > MAX_BYTES)
        throw new Error('not a state file');

    const [content] = await file.load_contents_async(cancellable);
    const {sessions} = JSON.parse(new TextDecoder().decode(content));
    return Object.entries(sessions)
        .flatMap(([agent, records]) => Object.values(records ?? {}).filter(isOpen).map(record => toSession(agent, record)))
        .filter(({state}) => STATES.includes(state))
        .sort((a, b) => STATES.indexOf(b.state) - STATES.indexOf(a.state) || b.since - a.since);
}

/**
 * @param {Session[]} sessions - the most urgent first
 * @param {string} [agent] - counts only this agent's
 * @returns {string} the state that stands for them all
 */
export function highestState(sessions, agent) {
    return sessions.find(session => !agent || session.agent === agent)?.state ?? 'idle';
}

/**
 * @param {object | null} record - as the file holds it
 * @returns {boolean} false for what the end of a session leaves there for a minute
 */
function isOpen(record) {
    return record?.state !== 'idle' || record.event !== 'SessionEnd';
}

/**
 * @param {string} agent - whose record it is
 * @param {object | null} record - as the file holds it
 * @returns {Session} with text that is fit to be shown
 */
function toSession(agent, record) {
    return {
        agent: scrub(agent),
        state: record?.state,
        project: scrub(String(record?.project ?? '').split('/').pop()),
        since: Number(record?.since ?? record?.updated_at) || 0,
    };
}

/**
 * @param {string} text - a folder's name can hold anything
 * @returns {string} one short line, with no control or direction characters
 */
function scrub(text) {
    return [...text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, '')].slice(0, 80).join('');
}
