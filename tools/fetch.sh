#!/usr/bin/env bash
# Brings what this machine lacks into .deps, without root. Run it through make, which puts the
# toolkit and .deps on the compilers' search paths.
#
#   fetch.sh nvcc        the compiler and the runtime
#   fetch.sh examples    the libraries that the examples call
#   fetch.sh criterion   the test framework
#   fetch.sh test        the disassembler, and the other libraries of moderate size
#   fetch.sh large       libraries that come only in large packages
#   fetch.sh cutlass     CUTLASS's headers; `large` includes it
#   fetch.sh torch       PyTorch's headers, and the file that has its flags
#   fetch.sh matrix      the oldest and the newest toolkit that cuvet supports
#   fetch.sh drivers     NVIDIA's driver library, in the oldest and the newest release that has a log
#   fetch.sh mypy        the type checker
set -euo pipefail
deps=$(cd "$(dirname "$0")/.." && pwd)/.deps
mkdir -p "$deps/cuda"
scratch=$(mktemp -d "$deps/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

give_up() {
  echo "cuvet: could not fetch $1. Install $2 and run this again." >&2
  exit 1
}

# Whether the program or header is already on a search path.
present() {
  case $1 in
    *.h) echo "#if !__has_include(<$1>)
#error
#endif" | cc -E - >/dev/null 2>&1 ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

install_wheels() { PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --no-compile --target "$@"; }

# wheel PROBE REQUIREMENT...: merges NVIDIA's wheels into one toolkit-shaped folder.
wheel() {
  local probe=$1 part library
  shift
  present "$probe" && return
  echo "fetching $*"
  python3 -m pip --version >/dev/null 2>&1 || give_up "$1" "the package python3-pip"
  install_wheels "$scratch/wheel" --no-deps "$@" || give_up "$1" "a CUDA package that provides $probe"
  for part in "$scratch"/wheel/{nvidia/*,cutensor,cuquantum}/{bin,include,lib,nvvm}; do
    if [[ -d $part ]]; then cp -rlf "$part" "$deps/cuda"; fi
  done
  rm -rf "$scratch/wheel"
  # Wheels leave out the names that the linker and nvcc look for.
  for library in "$deps"/cuda/lib/lib*.so.*; do
    if [[ -f $library ]]; then ln -sf "${library##*/}" "${library%%.so.*}.so"; fi
  done
  ln -sfn lib "$deps/cuda/lib64"
}

# deb PROBE PACKAGE...: unpacks the packages, and the shared libraries that they need.
deb() {
  local probe=$1 needs package
  shift
  present "$probe" && return
  echo "fetching $*"
  local apt=(apt-get -qq -o "Dir::State::lists=$deps/apt/lists" -o "Dir::Cache=$deps/apt/cache"
    -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$deps"/apt/{lists,cache/archives}/partial
  "${apt[@]}" update || true # one dead source fails it, and the others may have the package
  needs=$("${apt[@]}" install --simulate --no-install-recommends "$@" |
    awk '$1 == "Inst" && $2 ~ /^lib/ && $2 !~ /-dev$/ && $3 !~ /^\[/ { print $2 }') ||
    give_up "$1" "the package $1"
  # shellcheck disable=SC2086 # one word for each package
  (cd "$scratch" && "${apt[@]}" download "$@" $needs) || give_up "$1" "the package $1"
  for package in "$scratch"/*.deb; do
    dpkg-deb --extract "$package" "$deps/debian"
    rm "$package"
  done
}

cuda_major() { nvcc --version | sed -n 's/.*release \([0-9]*\).*/\1/p'; }

case $1 in
  nvcc)
    wheel nvcc nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88 \
      nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85
    ;;
  examples)
    wheel cublas_v2.h nvidia-cublas==13.1.0.3
    wheel curand.h nvidia-curand==10.4.0.35
    ;;
  criterion)
    deb criterion/criterion.h libcriterion-dev
    ;;
  test)
    deb CL/cl.h opencl-c-headers
    deb clFFT.h libclfft-dev
    wheel cuobjdump nvidia-cuda-cuobjdump==13.5.76
    wheel nvdisasm nvidia-cuda-nvdisasm==13.5.76
    wheel nvrtc.h nvidia-cuda-nvrtc==13.0.88
    wheel nvJitLink.h nvidia-nvjitlink==13.0.88
    wheel cufft.h nvidia-cufft==12.0.0.61
    wheel cusparse.h nvidia-cusparse==12.6.3.3
    wheel cusolver_common.h nvidia-cusolver==12.0.4.66
    wheel cupti_result.h nvidia-cuda-cupti==13.0.85
    wheel nvjpeg.h nvidia-nvjpeg==13.0.1.86
    wheel nvFatbin.h nvidia-nvfatbin==13.0.85
    wheel cufile.h nvidia-cufile==1.15.1.6
    wheel nvml.h nvidia-nvml-dev==13.0.87
    wheel nvPTXCompiler.h nvidia-nvptxcompiler==13.0.88
    ;;
  large)
    cu=cu$(cuda_major)
    wheel nppdefs.h nvidia-npp==13.0.1.2
    wheel cudnn.h "nvidia-cudnn-$cu==9.19.0.56"
    wheel nccl.h "nvidia-nccl-$cu==2.28.9"
    wheel cutensor.h "cutensor-$cu==2.9.0"
    wheel cudss.h "nvidia-cudss-$cu==1.0.0.35"
    wheel nvcomp.h "nvidia-libnvcomp-$cu==6.0.0.12"
    wheel custatevec.h "custatevec-$cu==1.16.0"
    wheel nvshmem.h "nvidia-nvshmem-$cu==3.9.1"
    ;&
  cutlass)
    if ! present cutlass/cutlass.h; then
      echo "fetching CUTLASS"
      install_wheels "$scratch/cutlass" --no-deps nvidia-cutlass==4.2.0.0 || give_up CUTLASS "its headers"
      mkdir -p "$deps/cuda/include"
      cp -rlf "$scratch"/cutlass/cutlass_library/source/include/{cutlass,cute} "$deps/cuda/include"
    fi
    ;;
  torch)
    if [[ ! -d $deps/torch ]]; then
      echo "fetching PyTorch's headers"
      install_wheels "$scratch/wheel" --no-deps torch==2.16.0 || give_up PyTorch "its headers"
      mkdir "$scratch/torch"
      mv "$scratch"/wheel/torch/{include,utils/cpp_extension.py} "$scratch/torch"
      mv "$scratch/torch" "$deps"
    fi
    ;;
  matrix)
    # Only conda-forge has the compiler of CUDA 12, and its headers apart from its libraries.
    if [[ ! -e $deps/cuda-12.1/complete ]]; then
      echo "fetching CUDA 12.1 and cuDNN 8"
      micromamba create --yes --root-prefix "$scratch" --prefix "$deps/cuda-12.1" --override-channels \
        --channel conda-forge --no-deps cuda-version=12.1 cudnn=8.9 cuda-nvcc-{tools,impl,dev_linux-64} \
        cuda-cudart-{dev,dev_linux-64,static_linux-64} cuda-{cccl,driver-dev}_linux-64 cuda-nvrtc \
        cuda-{nvrtc,cupti,nvml}-dev lib{cublas,cufft,curand,cusolver,cusparse,npp,nvjpeg,nvjitlink,cufile}-dev \
        >"$scratch/log" || give_up "CUDA 12.1" micromamba
      rm -f "$deps"/cuda-12.1/lib/libcudnn*
      touch "$deps/cuda-12.1/complete"
    fi
    if [[ ! -d $deps/cuda-newest ]]; then
      echo "fetching the newest CUDA"
      install_wheels "$scratch/newest" \
        'cuda-toolkit[nvcc,cudart,cccl,crt,nvvm,nvrtc,nvjitlink,cupti,cublas,cufft,curand,cusolver,cusparse]==13.5.1' \
        nvidia-npp==13.2.0.93 nvidia-nvjpeg==13.3.2.43 nvidia-nvml-dev==13.5.79 nvidia-cufile==1.20.1.14 ||
        give_up "the newest CUDA" "the package python3-pip"
      mv "$scratch/newest" "$deps/cuda-newest"
    fi
    ;;
  drivers)
    for version in 575.57.08 595.45.04; do
      [[ -e $deps/drivers/$version/libcuda.so.1 ]] && continue
      echo "fetching the driver library $version"
      micromamba create --yes --root-prefix "$scratch" --prefix "$scratch/$version" --override-channels \
        --channel conda-forge --no-deps "cuda-compat-impl=$version" >"$scratch/log" ||
        give_up "the driver library $version" micromamba
      install -D "$scratch/$version/cuda-compat/libcuda.so.$version" "$deps/drivers/$version/libcuda.so.1"
    done
    ;;
  mypy)
    [[ -d $deps/mypy ]] || install_wheels "$deps/mypy" mypy==1.13.0
    ;;
  *)
    echo "usage: fetch.sh nvcc|examples|criterion|test|large|cutlass|torch|matrix|drivers|mypy" >&2
    exit 2
    ;;
esac
