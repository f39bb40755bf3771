#!/usr/bin/env bash
# Fetches, builds and runs all that needs a GPU, and writes one Markdown page as it goes. Each step
# has a time limit, and one that fails stops only what needs it. Run it through `make gpu-report`.
#
#   gpu_report.sh gpu|stand_in
#
# REPORT names the page, DEVICE_TESTS is a pattern for the tests to run, and RUN_LIMIT replaces the
# seconds that each program may run.
set -uo pipefail
ulimit -c 0
readonly back_end=$1 programs=$BUILD/$1 page=${REPORT:-$BUILD/gpu-report.md}
readonly fetch_limit=300 build_limit=1200 question_limit=${RUN_LIMIT:-60}
readonly tests_limit=${RUN_LIMIT:-1200} times_limit=${RUN_LIMIT:-900}
# A compiler that cuvet has not met may warn, and that must not cost the page its answers.
readonly make=(make --no-print-directory -f tools/build.mk "BACK_END=$back_end" WERROR=)
if [[ $back_end == gpu ]]; then unset STAND_IN; else export STAND_IN=${STAND_IN-}; fi
failed=()
step_name='the start' step_pid=''

# step NAME SECONDS COMMAND...: runs it into $work/out and $work/err, and notes a failure.
step() {
  local seconds=$2 status
  step_name=$1
  echo "$step_name" >&2
  # In the background, so that a signal to this script need not wait for it.
  timeout -k 5 "${@:2}" >"$work/out" 2>"$work/err" </dev/null &
  step_pid=$!
  wait "$step_pid"
  status=$?
  kill -KILL -- "-$step_pid" 2>/dev/null # whatever is left of timeout's process group
  step_pid=
  case $status in
    0) return 0 ;;
    124) reason="stopped after $seconds seconds" ;;
    *) reason="ended with status $status" ;;
  esac
  failed+=("$step_name: $reason")
  return 1
}

# block FILE...: the start of the files, as a block of text.
block() {
  local text
  text=$(awk 'NR > 200 { print "..."; exit } { print substr($0, 1, 300) }' "$@")
  # shellcheck disable=SC2016 # the backticks are Markdown's
  [[ -z $text ]] || printf '\n```text\n%s\n```\n' "$text"
}

# show_failure: says on the page how the last step failed.
show_failure() {
  printf '\n**Failed:** %s.\n' "${failed[-1]}"
  block "$work/err"
  return 1
}

fetch() { step "fetching $1" $fetch_limit "${make[@]}" "fetch-${1,,}" || show_failure; }
build() { step "building the $1" $build_limit "${make[@]}" -k "-j$(nproc)" "report-$1" || show_failure; }

# answer NAME SCENARIO [VARIABLE=VALUE...]: sets `answer`.
answer() {
  if step "$1" "$question_limit" env "${@:3}" "$programs/questions" "$2"; then
    answer=$(sed -n 's/^answer: //p' "$work/err" | tr -d '\n')
  else
    answer="**failed:** $reason. $(head -n 1 "$work/err" | tr '|' ' ')"
  fi
}

# ask QUESTION SCENARIO [VARIABLE=VALUE...]: a row of the table.
ask() {
  answer "$@"
  printf '| %s | %s | %d | %d |\n' "$1" "$answer" "$(grep -c Assertion "$work/out")" "$(grep -c Assertion "$work/err")"
}

machine() {
  printf '# cuvet on a GPU\n\n'
  if [[ $back_end != gpu ]]; then
    echo "**This is no GPU.** It ran on the stand-in device, whose answers are only what it was told to give."
    printf 'To be used, a GPU must be listed by nvidia-smi within 30 seconds.\n\n'
  fi
  echo "- cuvet $(sed -n 's/^#define CUVET_VERSION "\(.*\)"/\1/p' include/cuvet.h), on $(date +%F)"
  echo "- $(cc --version | head -n 1), on $(nproc) cores"
  if [[ $back_end == gpu ]]; then
    step "asking nvidia-smi" 60 nvidia-smi --query-gpu=name,compute_cap,memory.total,driver_version --format=csv,noheader
    sed 's/^/- Card and driver: /' "$work/out"
  fi
  fetch nvcc || return
  echo "- $(nvcc --version | grep release)"
}

questions() {
  printf '\n## Questions\n'
  build questions || return
  printf '\nThe last two columns count the failed asserts that each stream shows. Both streams are files. Where the\n'
  echo "program watches and takes nothing, one on stderr is the record."
  printf '\n| Question | Answer | stdout | stderr |\n| --- | --- | --- | --- |\n'
  ask "How does a kernel end if one thread fails cuvet's assert?" ending
  ask "If a million do?" ending MANY=1
  ask "If a million do, and the program watches?" ending MANY=1 WATCH=1
  ask "If one thread fails the native assert?" ending NATIVE=1
  ask "If a million do that?" ending NATIVE=1 MANY=1
  ask "If one thread executes a bare trap?" ending TRAP=1
  ask "How does it end if a million fail a guard whose record is pinned?" guard
  ask "If the record is in device memory?" guard ON_DEVICE=1
  ask "How long does the host's first \`cuvet_device_record()\` take?" device_record
  ask "Does host memory keep the record after a trap?" record WATCH=1
  ask "Does the text arrive if the host only polls an event?" polling
  ask "Does a sync on the dead context then bring it?" polling SYNC=1
  ask "Does it arrive if a framework's own sync meets the trap, and nothing catches its exception?" framework_throws
  ask "If that program watches?" framework_throws WATCH=1
  ask "If the assert is the native one?" framework_throws NATIVE=1
  ask "Does it arrive if another warp faults 5 us later, in a program that watches?" fault WATCH=1 DELAY_US=5
  ask "If that warp faults 20 us later?" fault WATCH=1 DELAY_US=20
  ask "If other threads flood \`printf\`, in one that watches?" flood WATCH=1
  ask "From a warp that \`setmaxnreg\` has shrunk, in one that watches?" shrunk WATCH=1
  ask "What do the probes give after a trap that no call has met?" probes_after_a_trap
  ask "In a stream callback?" probes_in_a_callback
  ask "In a host function?" probes_in_a_callback HOST_FUNCTION=1

  printf "\n### The driver's log, after a failed allocation and a refused launch\n\n"
  answer "the driver's log" log
  echo "$answer"
  block "$work/out"

  printf '\n### compute-sanitizer on a healthy program\n'
  if [[ $back_end == gpu ]] && command -v compute-sanitizer >/dev/null; then
    step compute-sanitizer "$question_limit" compute-sanitizer --error-exitcode 1 "$programs/questions" healthy ||
      show_failure
    block "$work/out"
  else
    printf '\nNot asked, since it needs a GPU and compute-sanitizer.\n'
    step "a healthy program" "$question_limit" "$programs/questions" healthy || show_failure
  fi
}

device_tests() {
  printf '\n## The device tests\n'
  fetch Criterion && build suite || return
  build tests # a program that is missing fails only its own tests
  step "the device tests" "$tests_limit" env BACK_END="$back_end" SEEDS=3 CUVET_STRICT=1 \
    tools/run_suite.sh "device/${DEVICE_TESTS:-*}" || show_failure
  block "$work/out"
}

kernel_times() {
  printf '\n## Kernel times\n'
  build times || return
  echo
  step "the times" "$times_limit" "$programs/timing"
  local status=$?
  tests/bench/format_times.py <"$work/out" || failed+=("formatting the times")
  ((status == 0)) || show_failure
}

# However the script ends, the page says how, and the step under way ends too.
finish() {
  [[ $step_pid ]] && kill "$step_pid" && wait "$step_pid"
  printf '\n## Steps that failed\n\n'
  if ((${#failed[@]})); then printf -- '- %s\n' "${failed[@]}"; else echo None.; fi
  rm -rf "$work"
  echo "wrote $page in $SECONDS seconds; ${#failed[@]} steps failed" >&2
}

mkdir -p "$(dirname "$page")" && exec >"$page" && work=$(mktemp -d) || exit
trap finish EXIT
trap 'failed+=("$step_name: interrupted, so the later steps did not run"); exit 1' INT TERM HUP
if machine; then
  questions
  device_tests
  kernel_times
fi
((${#failed[@]} == 0))
