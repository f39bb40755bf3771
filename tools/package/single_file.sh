#!/usr/bin/env bash
# Prints include/cuvet.h with its parts and the license in place of its includes.
set -euo pipefail
cd "$(dirname "$0")/../.."
declare -A pasted

paste_header() {
  local line part folder
  folder=$(dirname "$1")
  while IFS= read -r line; do
    if [[ $line =~ ^#include\ \"(.*)\" ]]; then
      part=$(realpath "$folder/${BASH_REMATCH[1]}")
      [[ -v "pasted[$part]" ]] && continue
      pasted[$part]=1
      paste_header "$part"
    else
      printf '%s\n' "$line"
    fi
  done <"$1"
}

paste_header include/cuvet.h
echo
sed 's|^|// |; s| $||' LICENSE
