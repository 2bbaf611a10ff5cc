import {connect} from '../relay.js';

/** @typedef {import('@earendil-works/pi-coding-agent').ExtensionContext} Context */

/** @param {import('@earendil-works/pi-coding-agent').ExtensionAPI} pi */
export default function (pi) {
    const {send, take} = connect('pi');

    /** @type {(event: {type: string}, context: Context) => string | undefined} */
    const relay = (event, {mode, cwd, model, sessionManager, ui}) => {
        const ctx = {mode, cwd, model: model?.id, sessionId: sessionManager.getSessionId(), sessionFile: sessionManager.getSessionFile()};
        return send(ctx.sessionId, {hook_event_name: event.type, event, ctx}, message => ui.notify(message, 'info'));
    };

    /** @type {(event: {type: string}, context: Context) => void} */
    const tell = (event, context) => void relay(event, context);

    /** @type {(event: {type: string}, context: Context) => string | undefined} */
    const contextAfter = (event, context) => {
        relay(event, context);
        return take(context.sessionManager.getSessionId());
    };

    pi.on('session_start', tell);
    pi.on('session_compact', tell);
    pi.on('agent_settled', tell);
    pi.on('session_shutdown', tell);
    pi.on('before_agent_start', (event, context) => {
        const content = contextAfter(event, context);
        return content ? {message: {customType: 'session-orchestrator', content, display: false}} : undefined;
    });
    pi.on('tool_call', (event, context) => {
        const reason = relay(event, context);
        return reason ? {block: true, reason} : undefined;
    });
    pi.on('tool_result', (event, context) => {
        const text = contextAfter(event, context);
        return text ? {content: [...event.content, {type: 'text', text}], structuredContent: event.structuredContent} : undefined;
    });
}
