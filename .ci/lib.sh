# Shared by the scripts here. Tools are installed outside the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=${SO_TOOLS:-${TMPDIR:-/tmp}/session-orchestrator-tools}
mkdir -p "$tools/bin"
PATH=$tools/bin:$PATH

step() { printf '\n== %s\n' "$*"; }

# need PROGRAM PACKAGE installs a Debian package unless its program is there.
need() {
	command -v "$1" >/dev/null && return
	local as_root=()
	[ "$(id -u)" = 0 ] || as_root=(sudo)
	"${as_root[@]}" apt-get update -qq
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2" >/dev/null
}
