#!/usr/bin/env bash
# Measures several OpenCL drivers for one report: sizes, variants, parameters and each other's configs.
# usage: study.sh PRIMTUNE FOLDER NAME=LIBRARY...
set -euo pipefail
[ $# -gt 2 ] || { sed -n '2,3s/^# //p' "$0" >&2 && exit 2; }
program=$1 folder=$2
shift 2
mkdir -p "$folder"
export RUSTICL_ENABLE=llvmpipe

bench() {
    local driver=$1 part=$2
    shift 2
    OCL_ICD_VENDORS=${driver#*=} "$program" bench "$@" --time 10ms -o "$folder/${driver%%=*}-$part.json"
}

others=()
for driver in "$@"; do
    bench "$driver" sizes reduce scan pack sort --size 2^10,2^13,2^16,2^19,2^22 --peers
    bench "$driver" variants scan --size 2^22 --variant cpu,portable
    others+=(--configs-from "$folder/${driver%%=*}-variants.json")
done
bench "$1" sweep scan --size 2^22 --sweep
for driver in "$@"; do
    bench "$driver" borrowed scan --size 2^22 "${others[@]}"
done
