#!/usr/bin/env bash
# Builds the test programs with each supported compiler, language and toolkit, and runs what can
# run without a GPU. A compiler that is missing is a failure, so this claims only what ran.
# ONLY, a regular expression, picks cases by their names.
set -uo pipefail
ulimit -c 0
deps=$PWD/.deps
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
strict=(-Iinclude -DCUVET_SHOW_WARNINGS_ -Wall -Wextra -Wshadow -Wconversion -Werror)
programs=tests/programs
passed=0 failed=0
emulator=()

tools/fetch.sh matrix || exit

try() {
  local name=$1
  shift
  [[ $name =~ ${ONLY-} ]] || return 0
  if "$@" >"$work/log" 2>&1; then
    echo "ok: $name"
    passed=$((passed + 1))
  else
    echo "FAILED: $name"
    head -n 30 "$work/log"
    failed=$((failed + 1))
  fi
}

# runs PROGRAM SCENARIO
runs() { "${emulator[@]}" "$work/$1" "$2"; }

# says PROGRAM SCENARIO TEXT
says() { [[ $(runs "$1" "$2" 2>&1) == *"$3"* ]] || { echo "$1 $2 did not say: $3" && false; }; }

# host COMPILER FLAGS...
host() {
  "$@" $programs/asserts.c -o "$work/asserts" && "$@" $programs/checks.c -o "$work/checks" &&
    "$@" -DNDEBUG -c $programs/asserts.c -o "$work/a.o" &&
    runs asserts comparisons && runs asserts syntax && runs checks call_runs_once && runs checks try &&
    runs checks except_of_its_own && says checks cudart_is_not_nccl "another library's" &&
    says asserts compare '1031 vs 1024' && says asserts message 'layer 3 of net' &&
    says checks check 'cudaErrorMemoryAllocation [Code = 2]' && says checks untyped '[Code = 7]'
}

# whole_host COMPILER FLAGS...: the slower programs too.
whole_host() {
  host "$@" && "$@" -O0 $programs/compare.c -o "$work/compare" && runs compare all_pairs &&
    "$@" -pthread $programs/reports.c -o "$work/reports" && runs reports many_threads 2>/dev/null &&
    says reports golden "hint: check the size" && says reports golden "host $(hostname), pid" &&
    "$@" -pthread $programs/harm.c -o "$work/harm" && runs harm in_a_signal_handler &&
    says harm stdout_is_locked 'Assertion failed' && says harm cancelled_assert 'Assertion failed'
}

for cc in gcc clang clang-19; do
  for standard in c11 c17 c2x; do
    try "$cc -std=$standard" host $cc -std=$standard -O2 -Wpedantic -D_POSIX_C_SOURCE=200809L "${strict[@]}"
  done
done
for flags in '-std=c99 -D_POSIX_C_SOURCE=200809L -O2' '-std=gnu99 -O0' '-std=gnu11 -O3 -flto -D_FORTIFY_SOURCE=2'; do
  # shellcheck disable=SC2086
  try "gcc $flags" host gcc $flags "${strict[@]}"
done
for cxx in g++ clang++ clang++-19; do
  for flags in -std=c++{11,14,17,20} '-std=c++11 -fno-exceptions -O0' '-std=c++20 -fno-exceptions'; do
    # shellcheck disable=SC2086
    try "$cxx $flags" host $cxx -xc++ -O2 $flags -Wpedantic "${strict[@]}"
  done
done

try "clang-19, all host programs" whole_host clang-19 -O2 "${strict[@]}"
# guards COMPILER FLAGS...
guards() { "$@" -pthread $programs/guards.cpp -o "$work/guards" && runs guards reals && runs guards all_pairs; }
for cxx in clang++ clang++-19; do
  try "$cxx, guards with -ffast-math" guards $cxx -O2 -ffast-math "${strict[@]}"
done
try "clang++-19, all host programs" whole_host clang++-19 -xc++ -O2 "${strict[@]}"
emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
try "gcc for aarch64" whole_host aarch64-linux-gnu-gcc -O2 "${strict[@]}"
try "g++ for aarch64" whole_host aarch64-linux-gnu-g++ -xc++ -O2 "${strict[@]}"
emulator=()
# musl's compiler must not see glibc's headers, which may stand beside Criterion's.
musl() { C_INCLUDE_PATH=${C_INCLUDE_PATH%%:*} musl-gcc "$@"; }
try "gcc with musl" whole_host musl -O2 "${strict[@]}"
try "clang-19 with MemorySanitizer" whole_host clang-19 -O1 -fsanitize=memory "${strict[@]}"

# ---- The headers that CUDA programs meet, before and after the kit

# beside HEADER FLAGS...
beside() {
  local header=$1 compiler order
  shift
  for compiler in 'g++ -xc++ -fPIC -fsyntax-only' 'nvcc -x cu -Xcompiler=-fPIC -c'; do
    for order in "-include $header -include cuvet.h" "-include cuvet.h -include $header"; do
      # shellcheck disable=SC2086
      $compiler -std=c++17 -w -Iinclude "$@" $order tests/samples/harm/uses_everything.c -o "$work/a.o" || return
    done
  done
}
# shellcheck disable=SC2046
try "beside Qt" beside QtCore/QObject $(pkg-config --cflags Qt5Core)
try "beside OpenCV" beside opencv2/core.hpp -I/usr/include/opencv4
try "beside Eigen" beside Eigen/Core -I/usr/include/eigen3
try "beside Boost" beside boost/optional.hpp -include boost/assert.hpp
try "beside Python" beside Python.h "-I$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')"
try "beside X11" beside X11/Xlib.h -include X11/Xutil.h

# ---- Toolkits. Each sees only its own headers.

installed=$(dirname "$(command -v nvcc)")/..
installed_headers=$C_INCLUDE_PATH
old=$deps/cuda-12.1/targets/x86_64-linux
new=$deps/cuda-newest/nvidia/cu13
unset C_INCLUDE_PATH CPLUS_INCLUDE_PATH

# has_handler PTX_FILE MODE: it traps, and only cuvet's handler calls the native assert.
has_handler() {
  local expected_count=1
  [[ $2 == -DCUVET_CALL_FREE ]] && expected_count=0
  grep -q 'trap;' "$1" && (($(grep -c '__assertfail,' "$1") == expected_count))
}

# device NVCC FLAGS...: both modes link, and have the handler.
device() {
  local mode
  for mode in '' -DCUVET_CALL_FREE; do
    "$@" $mode $programs/{all_forms,other_kernels}.cu -o "$work/forms" &&
      says forms host "Assertion failed: 'n < 0'" &&
      "$@" $mode -ptx $programs/all_forms.cu -o "$work/ptx" &&
      has_handler "$work/ptx" "$mode" || return
  done
}

# traps NVCC FLAGS...: the optimizer has kept the whole routine, and each site's call of it.
traps() {
  local mode
  for mode in '' -DCUVET_CALL_FREE; do
    "$@" $mode -ptx $programs/all_forms.cu -o "$work/a.ptx" && grep -q 'trap;' "$work/a.ptx" &&
      grep -q '%clock' "$work/a.ptx" && (($(grep -c '^\s*call' "$work/a.ptx") >= 12)) &&
      sed -n '/entry.*gives_up/,/^}/p' "$work/a.ptx" | grep -q call || return
  done
  "$@" -cubin $programs/all_forms.cu -o "$work/a.cubin"
}

for root in "$deps/cuda-12.1" "$installed" "$new"; do
  nvcc=("$root/bin/nvcc" -Iinclude "-L$root/lib" -Werror all-warnings -Wno-deprecated-gpu-targets -Xcompiler '-Wall,-Wextra,-Wshadow,-Werror')
  name="nvcc $("$root/bin/nvcc" --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')"
  mapfile -t architectures < <("$root/bin/nvcc" --list-gpu-code | sort -t_ -k2 -n)
  for architecture in "${architectures[@]}"; do
    try "$name $architecture" traps "${nvcc[@]}" -arch="$architecture"
  done
  for flags in "-arch=${architectures[0]}" "-arch=${architectures[-1]} -std=c++20" '-arch=sm_80 -G' '-arch=sm_80 -rdc=true' '-arch=sm_80 -G -rdc=true'; do
    # shellcheck disable=SC2086
    try "$name $flags" device "${nvcc[@]}" $flags
  done
  try "$name host code" host "${nvcc[@]}" -x cu -std=c++11
  try "$name, where assert may stand" "${nvcc[@]}" -std=c++17 --extended-lambda -DKIT_COMES_LAST -c $programs/corpus.cu -o "$work/a.o"
  for mode in '' -DCUVET_CALL_FREE; do
    try "$name warp-specialized $mode" "${nvcc[@]}" -arch=sm_90a $mode -cubin $programs/warp_specialized.cu -o "$work/a.cubin"
  done
done

try "the newest nvcc, a tile kernel" "$new/bin/nvcc" -Iinclude -Werror all-warnings -std=c++20 --enable-tile -arch=sm_100 \
  --tilebc tests/samples/machine_code/tile_kernel.cu -o "$work/a.tilebc"

# alone NVCC FLAGS...: each public header, with no warning. Optimizing brings glibc's inline functions.
alone() {
  local header
  for header in cuvet.h cuvet/{asserts,bounds,check,failure,guard,handler,kernel,lookup,throw,triage}.h; do
    echo "#include <$header>" >"$work/alone.cu" && "$@" -O2 -c "$work/alone.cu" -o "$work/a.o" || return
  done
}
quiet=(-Iinclude -Werror all-warnings -Wno-deprecated-gpu-targets -Xcompiler '-Wall,-Wextra,-Wshadow,-Werror')
for cxx in clang++ clang++-19; do
  try "nvcc with $cxx, each header alone" alone nvcc -ccbin $cxx "${quiet[@]}"
  try "nvcc with $cxx" device nvcc -ccbin $cxx -O2 -D_FORTIFY_SOURCE=2 "${quiet[@]}"
  try "nvcc with $cxx, host code" host nvcc -ccbin $cxx -x cu "${quiet[@]}"
done
try "nvcc 12.1 with clang++" device "$deps/cuda-12.1/bin/nvcc" -ccbin clang++ -O2 -rdc=true "${quiet[@]}"
try "the newest nvcc with clang++-19" traps "$new/bin/nvcc" -ccbin clang++-19 -arch=sm_100 "${quiet[@]}"
printf '#!/bin/sh\nexec clang++-19 --target=aarch64-linux-gnu "$@"\n' | install /dev/stdin "$work/aarch64-clang++"
try "nvcc with clang++-19 for aarch64" nvcc -ccbin "$work/aarch64-clang++" "-I${installed_headers%%:*}" -O2 "${quiet[@]}" \
  -c $programs/all_forms.cu -o "$work/a.o"
# builds SETTING... TARGET...: with the search paths that the build finds for itself.
builds() { env -u LIBRARY_PATH make -f tools/build.mk "-j$(nproc)" "$@"; }
with_clang() { NVCC_CCBIN=clang++-19 SEEDS=3 builds demo test-device; }
try "nvcc with clang++-19, the demo and the device tests" with_clang

for_a_t4() { PATH=$deps/cuda-12.1/bin:$PATH builds BACK_END=gpu ARCH=sm_75 BUILD="$work/report" report-{questions,tests,times}; }
try "nvcc 12.1 sm_75, the programs of gpu-report" for_a_t4

# The path before sm_70, which only CUDA 12 builds, on the stand-in device.
before_sm_70() {
  local build flags stand_in
  read -ra stand_in <<<"-arch=compute_60 -code=compute_60 -Xfatbin -compress=false $LINK_STAND_IN"
  local nvcc=("$deps/cuda-12.1/bin/nvcc" -Iinclude -DWITH_CUBLAS "${stand_in[@]}" "-L$old/lib" "-I$old/include")
  for build in : .call_free:-DCUVET_CALL_FREE '.rdc:-rdc=true -code=sm_60'; do
    read -ra flags <<<"${build#*:}"
    "${nvcc[@]}" "${flags[@]}" $programs/{kernels,other_kernels}.cu -o "$work/kernels.cu${build%:*}" &&
      "${nvcc[@]}" "${flags[@]}" -x cu $programs/bounds.cpp -o "$work/bounds.cu${build%:*}" || return
  done
  for build in : .fast:--use_fast_math '.rdc:-rdc=true -code=sm_60'; do
    read -ra flags <<<"${build#*:}"
    "${nvcc[@]}" "${flags[@]}" -x cu $programs/guards.cpp -o "$work/guards.cu${build%:*}" &&
      "${nvcc[@]}" "${flags[@]}" $programs/{device_record,other_kernels}.cu -o "$work/device_record.cu${build%:*}" || return
  done
  "${nvcc[@]}" -x cu $programs/compare.c -o "$work/compare.cu" &&
    "${nvcc[@]}" $programs/hints.cu -o "$work/hints.cu" &&
    "${nvcc[@]}" $programs/{launches,other_kernels}.cu -o "$work/launches.cu" &&
    "${nvcc[@]}" -x cu $programs/forms.cpp -o "$work/forms.cu" &&
    DEVICE_PROGRAMS=$work BEFORE_SM_70=1 tools/run_suite.sh 'device/*'
}
try "nvcc 12.1 sm_60, on the stand-in device" before_sm_70

clang_cuda() {
  local mode PATH=$deps/cuda-12.1/bin:$PATH
  for mode in '' -DCUVET_CALL_FREE -fgpu-rdc '-DNDEBUG -DLATER_HEADERS' -DLATER_HEADERS; do
    # shellcheck disable=SC2086
    "$@" $mode --cuda-device-only -S $programs/all_forms.cu -o "$work/ptx" &&
      has_handler "$work/ptx" "$mode" || return
  done
  "$@" $programs/{all_forms,other_kernels}.cu "-L$old/lib" -lcudart_static -ldl -lrt -pthread -o "$work/forms" &&
    says forms host "Assertion failed: 'n < 0'"
}
for architecture in sm_60 sm_80; do
  try "clang-19 CUDA $architecture" clang_cuda clang++-19 -O2 "--cuda-path=$old" --cuda-gpu-arch=$architecture "${strict[@]}"
done

# nvrtc ROOT
nvrtc() {
  local mode
  cc -Iinclude -isystem "$1/include" tests/programs/nvrtc.c "$1"/lib/libnvrtc.so.1? -o "$work/nvrtc" || return
  for mode in -DCUVET_CALL_FREE -DNDEBUG -rdc=true -std=c++14 -G; do
    LD_LIBRARY_PATH=$1/lib "$work/nvrtc" -Iinclude -arch=compute_80 $mode <$programs/all_forms.cu >"$work/ptx" &&
      has_handler "$work/ptx" $mode || return
  done
}
try "NVRTC 12.1" nvrtc "$old"
try "NVRTC, newest" nvrtc "$new"

# headers FOLDERS: the suite's tests of types and tables, with these in front of the installed ones.
headers() {
  C_INCLUDE_PATH=$1:$installed_headers CPLUS_INCLUDE_PATH=$1:$installed_headers \
    tools/run_suite.sh '@(?(slow_)dispatch/*|slow_tables/*)'
}
try "headers of CUDA 12.1 and cuDNN 8" headers "$old/include:$deps/cuda-12.1/include"
try "headers of CUDA 13 and cuDNN 9" headers "$new/include"

echo "matrix: $passed passed, $failed failed"
((failed == 0))
