# Runs steps side by side, each with a log of its own. Source it after lib.sh.
# shellcheck shell=bash disable=SC2154
names=()

# job NAME COMMAND... runs a command, and keeps its log, its times and whether it passed.
job() {
	local name=$1 TIMEFORMAT='%0R %0U %0S'
	shift
	# The shell has a background job ignore Ctrl-C, and tests would inherit that.
	if { time env --default-signal=INT,QUIT "$@" </dev/null >"$work/$name.log" 2>&1; } 2>"$work/$name.time"; then
		touch "$work/$name.passed"
		flock "$work/print.lock" sed "1i\\\\n== $name" "$work/$name.log"
	else
		echo "== $name FAILED; its log comes last"
	fi
}

# start NAME COMMAND... is job, in the background.
start() {
	names+=("$1")
	job "$@" &
}

# finish waits for every job, prints what each cost and the log of each that failed, and fails with them.
finish() {
	wait
	local name wall user system result failed=()
	printf '\n%-12s %-7s %6s %6s\n' STEP RESULT WALL CPU
	for name in "${names[@]}"; do
		read -r wall user system < <(tail -n 1 "$work/$name.time")
		result=passed
		[ -e "$work/$name.passed" ] || { result=FAILED && failed+=("$name"); }
		printf '%-12s %-7s %5ss %5ss\n' "$name" $result "$wall" $((user + system))
	done
	for name in "${failed[@]}"; do
		printf '\n== %s FAILED\n' "$name"
		cat "$work/$name.log"
	done
	[ ${#failed[@]} = 0 ] || fail "failed after $SECONDS s: ${failed[*]}"
	echo "all passed in $SECONDS s"
}
