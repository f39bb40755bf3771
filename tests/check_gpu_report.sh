#!/usr/bin/env bash
# Tries `make gpu-report` and its build on the stand-in device. Run it through `make test-report`.
set -uo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export REPORT=$work/page.md
touch "$REPORT"
passed=0 failed=0

# expect WHAT COMMAND...
expect() {
  if "${@:2}"; then passed=$((passed + 1)); else failed=$((failed + 1)) && echo "FAILED: $1" && cat "$REPORT"; fi
}
not() { ! "$@"; }
has() { grep -qE -e "$1" "$REPORT"; }
lacks() { [[ -s $REPORT ]] && ! has "$1"; }
# within SECONDS COMMAND...: whether it succeeds by then.
within() {
  local end=$((SECONDS + $1))
  until "${@:2}"; do ((SECONDS < end)) && sleep 0.1 || return; done
}
# is_running PROGRAM: whether one whose path starts so runs on the stand-in.
is_running() { grep -qsz "^$BUILD/stand_in/$1" /proc/[0-9]*/cmdline; }

command=(make gpu-report BACK_END=stand_in FETCH=tests/stand_in/fetch.sh)
report() { : >"$REPORT" && "${command[@]}" >/dev/null 2>&1; }

# ---- The page

expect "every step passes" report
expect "the page says that this is no GPU" has 'This is no GPU'
expect "it gives no times" lacks '[0-9] ms|Microseconds|\| [0-9]+\.[0-9]+ \|'
expect "the timed kernels have run" has '^Not measured.* [0-9]{3} rows ran'
expect "the device tests have run" has '^[1-9][0-9]+ passed, 0 failed'
expect "a skip has its reason" has '^skipped: device::wgmma.*needs a Hopper GPU'
expect "cuvet's text is on both streams" has "fails cuvet's assert.*cudaErrorAssert \| 1 \| 1 \|"
expect "the native text is on stderr" has 'fails the native assert.*cudaErrorAssert \| 0 \| 1 \|'
expect "a guard's record is whole in pinned memory" has 'fail a guard.*cudaSuccess, and the record is whole'
expect "and in device memory" has 'in device memory.*cudaSuccess, and the record is whole'
expect "the record is kept" has 'keep the record.*\| yes \|'
expect "polling brings the text" has 'only polls an event.*\| 1 \| 1 \|'
expect "the text precedes a framework's abort" has "framework's own sync.*cudaErrorAssert \| 1 \| 1 \|"
expect "the native text survives that" has 'is the native one.*cudaErrorAssert \| 0 \| 1 \|'
expect "only the second probe returns the error" has 'cuStreamIsCapturing gives 0, cuStreamQuery 710'
expect "a bare trap has its own status" has 'bare trap.*cudaErrorLaunchFailure'
expect "a callback's probes are refused" has 'stream callback.*gives 800'
expect "the log is shown" has 'has no such room'

export DEVICE_TESTS='a_handled_error*' # one is enough from here on

export STAND_IN=trap_715,lost_records,silent_dead_sync,blind_probe
expect "every step passes with the other answers" report
expect "the trap's status is the device's" has 'bare trap.*IllegalInstruction'
expect "a lost record shows" has 'keep the record.*\| no \|'
expect "a silent sync shows" has 'sync on the dead context.*\| 0 \| 0 \|'

# ---- The tables of times, which the emulator cannot measure

# shellcheck disable=SC2016 # the backticks are Markdown's
printf 'Asserts\t%s\tsmall\t%s\t%s\n' \
  fast 'no check' 2 fast 'native `assert`' 4 fast guard 3 slow 'no check' 2 slow 'native `assert`' 4 slow guard 5 |
  tests/bench/format_times.py >"$REPORT"
expect "the summary has the ratios" has '^\| guard \| 2 \| 1 \| 2.00 \| 0.75 \| 1.00 \| 1.25 \| 1.00 \|$'
expect "a row has both ratios" has '^\| fast \| small \| 2.00 \| 2.00, 1.00 \| 1.50, 0.75 \|$'
expect "the worst row comes first" test "$(grep -oE 'fast|slow ' "$REPORT" | tr -d '\n')" = 'slow fastslow fast'

# ---- What fails

export STAND_IN=broken_driver
expect "a failed step fails the command" not report
expect "the steps after it still run" has '^- the times'

export STAND_IN=no_criterion
expect "a failed fetch fails the command" not report
expect "the page says why" has 'no criterion to fetch'
expect "it has the questions without Criterion" has 'keep the record.*\| yes \|'
expect "and the times" has ' [0-9]{3} rows ran'

export STAND_IN=no_nvcc
expect "a missing nvcc fails the command" not report
expect "there is a page even then" has '^- fetching nvcc'
unset STAND_IN

# ---- What hangs

export STAND_IN_HANG=cudaGraphLaunch,cudaLaunchHostFunc DEVICE_TESTS='@(a_handled_error|checks_leave_a_capture)*'
RUN_LIMIT=4 expect "a hang fails the command" not report
expect "a question that hangs says so" has 'host function.*failed:.*stopped after 4 seconds'
expect "the next is still asked" has 'has no such room'
expect "the tests that finished are counted" has '^1 passed, 1 failed'
expect "the test that hangs is named" has '^did not finish: device::checks_leave_a_capture_valid'
expect "the times replay a graph, and so hang" has '^- the times: stopped after 4 seconds'
expect "nothing is left running" within 2 not is_running ''

STAND_IN_HANG=cudaGraphLaunch DEVICE_TESTS='checks_leave_a_capture*'
set -m # for a process group, as a terminal gives a command
"${command[@]}" >/dev/null 2>&1 &
set +m
expect "a test hangs" within 60 is_running programs/kernels.cu
kill -INT -- -$! && wait $!
expect "Ctrl-C leaves a page that says so" within 5 has '^- the device tests: interrupted'
expect "and leaves nothing running" within 2 not is_running ''

# ---- The build

deepest=$(find include -name '*.h' -printf '%d %p\n' | sort -n | sed -n '$s/^[0-9]* //p')
is_up_to_date() { make -f tools/build.mk --question BACK_END=stand_in "$@" "$BUILD/stand_in/questions" >/dev/null; }
expect "what is built stays built" is_up_to_date
expect "a change to the deepest header rebuilds it" not is_up_to_date --what-if="$deepest"

# The nvcc that the build would use, with none on the PATH.
mkdir -p "$work"/{path,toolkit/bin}
for program in make cc find timeout; do ln -s "$(command -v $program)" "$work/path"; done
ln -s /bin/true "$work/toolkit/bin/nvcc"
uses_nvcc() {
  [[ $(PATH=$work/path make -s -f tools/build.mk --eval 'where: ; @command -v nvcc' where) == "$1" ]]
}
CUDA_HOME=$work/toolkit expect "the nvcc in CUDA_HOME is found" uses_nvcc "$work/toolkit/bin/nvcc"
if [[ -x /usr/local/cuda/bin/nvcc ]]; then
  CUDA_HOME='' expect "the nvcc in /usr/local/cuda is found" uses_nvcc /usr/local/cuda/bin/nvcc
fi

echo "report: $passed passed, $failed failed"
((failed == 0))
