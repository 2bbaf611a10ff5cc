// A dot at the left of the top bar for the most urgent agent session, and a menu of them all.

import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import GObject from 'gi://GObject';
import St from 'gi://St';

import {Extension} from 'resource:///org/gnome/shell/extensions/extension.js';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import * as PanelMenu from 'resource:///org/gnome/shell/ui/panelMenu.js';
import * as PopupMenu from 'resource:///org/gnome/shell/ui/popupMenu.js';

import {highestState, readSessions} from './sessions.js';

/** @typedef {import('./sessions.js').Session} Session */

const AGENTS = ['codex', 'claude', 'gemini', 'cursor'];
const MAX_ROWS = 15;
const FAINT = 170;

/**
 * @param {string} state - gives the colour
 * @returns {string} a dot's style classes
 */
function dotClass(state) {
    return `session-orchestrator-dot session-orchestrator-${state}`;
}

/**
 * @param {number} since - in seconds since 1970
 * @returns {string} the time since then, in its largest whole unit
 */
function age(since) {
    const seconds = Math.max(0, Date.now() / 1000 - since);
    const units = [[172800, 86400, 'd'], [3600, 3600, 'h'], [60, 60, 'm'], [0, 1, 's']];
    const [, length, unit] = units.find(([from]) => seconds >= from);
    return `${Math.floor(seconds / length)}${unit}`;
}

/**
 * @param {Session} session - the one to show
 * @returns {PopupMenu.PopupBaseMenuItem} its row in the menu
 */
function sessionRow({agent, project, state, since}) {
    const row = new PopupMenu.PopupBaseMenuItem({activate: false, hover: false, can_focus: false});
    const name = project ? `${project} · ${agent}` : agent;
    row.add_child(new St.Widget({style_class: dotClass(state), y_align: Clutter.ActorAlign.CENTER}));
    row.add_child(new St.Label({text: name, style_class: 'session-orchestrator-name', x_expand: true}));
    row.add_child(new St.Label({text: `${state} ${age(since)}`, style_class: 'session-orchestrator-state', opacity: FAINT}));
    row.accessible_name = `${name}: ${state}`;
    return row;
}

const Indicator = GObject.registerClass(
class SessionOrchestratorIndicator extends PanelMenu.Button {
    constructor() {
        super(0, 'Agent status');
        this.add_style_class_name('session-orchestrator-button');
        this._dot = new St.Widget({y_align: Clutter.ActorAlign.CENTER});
        this.add_child(this._dot);
        this.menu.connect('open-state-changed', () => this._fillMenu());
        this.display([]);
        this._fillMenu(); // an empty menu does not open
    }

    /** @param {Session[]} sessions - the most urgent first */
    display(sessions) {
        this._sessions = sessions;
        const state = highestState(sessions);
        const slots = AGENTS.map(agent => `${agent}:${highestState(sessions, agent)}`);
        this._dot.style_class = dotClass(state);
        this.accessible_name = `Agent status: ${state} ${slots.join(' ')}`;
        if (this.menu.isOpen)
            this._fillMenu();
    }

    _fillMenu() {
        const note = text => this.menu.addMenuItem(new PopupMenu.PopupMenuItem(text, {reactive: false}));
        this.menu.removeAll();
        for (const session of this._sessions.slice(0, MAX_ROWS))
            this.menu.addMenuItem(sessionRow(session));
        if (this._sessions.length === 0)
            note('No agent sessions are open');
        if (this._sessions.length > MAX_ROWS)
            note(`and ${this._sessions.length - MAX_ROWS} more`);
    }
});

export default class SessionOrchestratorExtension extends Extension {
    enable() {
        this._indicator = new Indicator();
        Main.panel.addToStatusArea(this.uuid, this._indicator, 0, 'left');
        this._timer = GLib.timeout_add_seconds(GLib.PRIORITY_DEFAULT, 1, () => {
            this._refresh();
            return GLib.SOURCE_CONTINUE;
        });
        this._refresh();
    }

    disable() {
        GLib.source_remove(this._timer);
        this._reading?.cancel();
        this._indicator.destroy();
        this._timer = this._reading = this._indicator = null;
    }

    async _refresh() {
        if (this._reading)
            return;
        const reading = this._reading = new Gio.Cancellable();
        const sessions = await readSessions(reading).catch(() => []); // any failure shows as idle
        if (reading.is_cancelled())
            return;
        this._reading = null;
        this._indicator.display(sessions);
    }
}
