#!/bin/sh
# The plugin's hooks run this: launch.sh [--start] hook HOST, and its MCP server is: launch.sh mcp
# It hands the work to the program, and starts no other process on the way.

start=
if [ "$1" = --start ]; then
	start=1
	shift
fi
command=$1
host=$2
state=${CLAUDE_PLUGIN_DATA:-${HOME:+${XDG_STATE_HOME:-$HOME/.local/state}/session-orchestrator}}
# A headless run shows the notice to nobody, so it does not use up the one for a person.
told=$state/told-$host$CLAUDE_CODE_SESSION_ATTENDED

npm=node_modules/@sessionorchestrator/session-orchestrator

# Runs the program if it is in the folder $1. A relative folder would be the repository's.
try() {
	case $1 in /* | ?:[/\\]*) ;; *) return ;; esac
	program=$1/session-orchestrator
	[ -f "$program" ] && [ -x "$program" ] || return
	# npm's command is a script for Node, and has the program near it.
	for native in "$1/../lib/$npm"-*/bin/session-orchestrator "$1/../lib/$npm/$npm"-*/bin/session-orchestrator; do
		[ -L "$program" ] && [ -x "$native" ] && program=$native
	done
	if [ "$start" ] && [ -e "$told" ]; then
		rm -f "$told"
	fi
	exec "$program" "$command" ${host:+"$host"}
}

folders=$PATH:
while [ "$folders" ]; do
	try "${folders%%:*}"
	folders=${folders#*:}
done

# Where "npx ... install" keeps it.
for data in "$XDG_DATA_HOME" "${HOME:+$HOME/.local/share}" "${HOME:+$HOME/Library/Application Support}" "$LOCALAPPDATA"; do
	try "${data:+$data/session-orchestrator/bin}"
done

# Where "go install" puts it, also after "go env -w".
try "$GOBIN"
try "${GOPATH:+${GOPATH%%:*}/bin}"
for settings in "$GOENV" "${XDG_CONFIG_HOME:-$HOME/.config}/go/env" "$HOME/Library/Application Support/go/env" "$APPDATA/go/env"; do
	case $settings in /* | ?:[/\\]*) [ -f "$settings" ] && [ -r "$settings" ] || continue ;; *) continue ;; esac
	while IFS='=' read -r name value; do
		case $name in
		GOBIN) try "$value" ;;
		GOPATH) try "${value%%:*}/bin" ;;
		esac
	done <"$settings"
done
try "${HOME:+$HOME/go/bin}"
try "${HOME:+$HOME/.local/bin}"

if [ "$command" = mcp ]; then
	echo "the session-orchestrator program is not installed" >&2
	exit 1
fi
if [ "$start" ] && [ ! -e "$told" ]; then
	printf '%s\n' '{"systemMessage":"The session-orchestrator plugin does nothing until its program is installed. Get it with:\n  go install github.com/sessionorchestrator/session-orchestrator/cmd/session-orchestrator@latest\nor put a release of it on PATH. Then start a new session."}'
	[ "$state" ] && (mkdir -p "$state" && : >"$told") 2>/dev/null
fi
exit 0
