import {connect} from '../relay.js';

/**
 * OpenCode's events name a session and little else, so each is sent with what the earlier ones told.
 *
 * @typedef {object} Session
 * @property {{parentID?: string}} [info]
 * @property {{text?: string, error?: unknown}} [last] the turn's latest answer or error
 */

/** @type {import('@opencode-ai/plugin').Plugin} */
export const SessionOrchestrator = ({client, directory}) => {
    const {send, take} = connect('opencode');
    /** @type {Map<string, Session>} */
    const sessions = new Map();

    /** @type {(name: string, id: string, fields?: object) => string | undefined} */
    const relay = (name, id, fields) =>
        send(id, {hook_event_name: name, session_id: id, cwd: directory, ...sessions.get(id), ...fields}, message => {
            client.tui.showToast({body: {message, variant: 'info', duration: 10_000}}).catch(() => {});
        });

    /** @type {(name: string, id: string, info: Session['info'], fields?: object) => void} */
    const open = (name, id, info, fields) => {
        if (!sessions.has(id)) {
            sessions.set(id, {info});
            relay(name, id, fields);
        }
    };

    /** @type {(id: string | undefined, last: Session['last']) => void} */
    const note = (id, last) => void Object.assign(sessions.get(id ?? '') ?? {}, {last});

    return Promise.resolve({
        event({event}) {
            const {type, properties} = event;
            if (type === 'session.created')
                open(type, properties.info.id, properties.info);
            else if (type === 'session.error')
                note(properties.sessionID, {error: properties.error});
            else if (type === 'message.part.updated' && properties.part.type === 'text' && properties.part.time?.end)
                note(properties.part.sessionID, {text: properties.part.text});
            else if (/^(session\.(idle|compacted|deleted)|permission\.(asked|replied)|question\.asked)$/.test(type) && 'sessionID' in properties)
                relay(type, String(properties.sessionID), {event});
            if (type === 'session.deleted')
                sessions.delete(properties.info.id);
            return Promise.resolve();
        },

        async 'chat.message'(input, output) {
            const id = input.sessionID;
            if (!sessions.has(id)) { // a resume has no event
                const found = await client.session.get({path: {id}}).catch(() => undefined);
                open('session.resumed', id, found?.data);
            }
            note(id, undefined);
            relay('chat.message', id, {input, output});
            const last = output.parts.at(-1), text = last && take(id);
            if (last && text)
                output.parts.push({id: `${last.id}z`, sessionID: id, messageID: last.messageID, type: 'text', text, synthetic: true});
        },

        'tool.execute.before'(input, output) {
            const refusal = relay('tool.execute.before', input.sessionID, {input, output});
            return refusal ? Promise.reject(new Error(refusal)) : Promise.resolve();
        },

        'tool.execute.after'(input, output) {
            relay('tool.execute.after', input.sessionID, {input, output});
            const text = typeof output?.output === 'string' && take(input.sessionID); // an MCP tool's has another shape
            if (text)
                output.output += `\n\n${text}`;
            return Promise.resolve();
        },

        dispose() {
            for (const id of sessions.keys())
                relay('dispose', id);
            return Promise.resolve();
        },
    });
};
