# shellcheck shell=bash
# What the scripts that go through the lessons have in common. Sourced from the repository's root.
# shellcheck source=gpu/scripts/toolkit.sh
source gpu/scripts/toolkit.sh

# select_lessons WORD: fills `programs` with those of the lessons whose names contain the word.
select_lessons() {
    local program
    programs=()
    for program in lessons/*"$1"*/program.{cu,hip}; do
        [[ ! -f $program ]] || programs+=("$program")
    done
    ((${#programs[@]} > 0)) || fail "No lesson's name contains '$1'. They are:" \
        "$(basename -a lessons/[0-9]*)"
    mapfile -t programs < <(printf '%s\n' "${programs[@]}" | sort)
}

lesson_name() {
    basename "${1%/*}"
}

lesson_lanes() {
    if grep -qs '<!-- program main .*--warp-size 64' "${1%/*}/lesson.md"; then echo 64; else echo 32; fi
}

uses_subset_headers() {
    grep -Eq '^#include [<"](Kokkos|RAJA)' "$1"
}

# CUB, Thrust, wmma and asynchronous copies are NVIDIA's own, so hipcc cannot build them.
compiler_takes() {
    [[ ${compiler##*/} != *hipcc* ]] || ! grep -Eq '^#include <(cub/|thrust/|mma\.h|cuda_pipeline)' "$1"
}

# build_lesson PROGRAM FOLDER: leaves FOLDER/program, or the reason in FOLDER/build.log.
build_lesson() {
    local program=$1 folder=$2 SOURCES=("${1##*/}") INCLUDE_FOLDERS=(.)
    rm -rf "$folder"
    mkdir -p "$folder/source"
    {
        cp "$program" "$folder/source"
        if uses_subset_headers "$program"; then cp -R sim/include/{Kokkos,RAJA}* "$folder/source"; fi
        build_recorded "$folder" "${program%/*}/program.trace"
    } >"$folder/build.log" 2>&1
}
