# shellcheck shell=bash
# Finds the vendor's compiler and the GPU, and builds and runs programs for recording.
# Sourced by the other scripts, from the folder that holds gpu/. These may be set:
#   GPU_COMPILER  nvcc or hipcc, or a path to one      GPU_ARCH    sm_90, gfx90a, ...
#   TIME_LIMIT    seconds that a program may run       JOBS        compiles at a time

JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
TIME_LIMIT=${TIME_LIMIT:-60}

fail() {
    printf '%s\n' "$@" >&2
    exit 2
}

find_program() {
    PATH=$PATH:/usr/local/cuda/bin:/opt/rocm/bin command -v "$1"
}

# Sets gpu_arch and gpu_driver, or leaves them empty.
find_gpu() {
    local found
    gpu_arch='' gpu_driver=''
    if found=$(nvidia-smi --query-gpu=compute_cap,driver_version --format=csv,noheader 2>&1) &&
        [[ $found =~ ^([0-9]+)\.([0-9]+),\ ([0-9.]+) ]]; then
        gpu_arch=sm_${BASH_REMATCH[1]}${BASH_REMATCH[2]} gpu_driver=${BASH_REMATCH[3]}
    elif found=$("$(find_program rocminfo)" 2>&1) && [[ $found =~ Name:\ +(gfx[0-9a-f]+) ]]; then
        gpu_arch=${BASH_REMATCH[1]}
        gpu_driver="amdgpu $(cat /sys/module/amdgpu/version 2>/dev/null || uname -r)"
    fi
}

# Sets compiler, or leaves it empty. The architecture, if there is one, decides which is wanted.
find_compiler() {
    case ${GPU_ARCH:-$gpu_arch} in
    sm_*) wanted_compiler=nvcc ;;
    gfx*) wanted_compiler=hipcc ;;
    *) wanted_compiler='nvcc or hipcc' ;;
    esac
    wanted_compiler=${GPU_COMPILER:-$wanted_compiler}
    compiler=$(find_program "${wanted_compiler% or *}" || find_program "${wanted_compiler#* or }")
}

# require_toolkit build|run ADVICE...: says which of the two is missing. Building needs no GPU.
require_toolkit() {
    local goal=$1 missing=()
    shift
    find_gpu
    find_compiler
    if [[ $goal == run && -z $gpu_arch ]]; then
        missing+=('No GPU: neither nvidia-smi nor rocminfo finds one on this machine.')
    fi
    if [[ -z $compiler ]]; then
        missing+=("No toolkit: $wanted_compiler is not in PATH, /usr/local/cuda/bin or /opt/rocm/bin.")
    fi
    ((${#missing[@]} == 0)) || fail "${missing[@]}" "$@"
    use_compiler "$compiler" "${GPU_ARCH:-$gpu_arch}"
}

# use_compiler PATH ARCH...: sets the flags. No multiply and add are fused, as in the simulator,
# and the recorder may not use so many registers that a block of 1,024 threads fails to launch.
use_compiler() {
    compiler=$1
    shift
    if [[ ${compiler##*/} == *hipcc* ]]; then
        target_flags=("${@/#/--offload-arch=}")
        [[ -n $1 ]] || target_flags=(--offload-arch=gfx90a)
        source_flags=(-x hip -ffp-contract=off -Wno-unused-result -Wno-unused-value
            -Igpu/compat/amd -include cuda_runtime.h)
        relocatable_flag=-fgpu-rdc
    else
        target_flags=("-arch=${1:-sm_90}" -maxrregcount=64)
        source_flags=(-x cu -fmad=false --extended-lambda --expt-relaxed-constexpr
            -Igpu/compat/nvidia)
        relocatable_flag=-rdc=true
    fi
    source_flags+=(-std=c++17 -O2)
}

# Starts a command in the background, once fewer than JOBS are running.
in_parallel() {
    while (($(jobs -pr | wc -l) >= JOBS)); do wait -n; done
    "$@" &
}

# build_support FOLDER: builds trace-tool and the recorder's objects there.
build_support() {
    support=$1
    rm -rf "$support"
    mkdir -p "$support" || exit 2
    "$compiler" "${target_flags[@]}" "${source_flags[@]}" -I. -c gpu/recorder/hooks.cu \
        -o "$support/hooks.o" &
    local hooks=$! source built=true
    local c_compiler=(cc -std=gnu11 -O1 -fPIC -I.)
    for source in gpu/trace/*.c gpu/recorder/*.c; do
        "${c_compiler[@]}" -c "$source" -o "$support/${source##*/}.o" || built=false
    done
    "${c_compiler[@]}" gpu/tool/*.c "$support"/*.c.o -o "$support/trace-tool" || built=false
    { wait "$hooks" && $built; } || fail 'The recorder did not build.'
}

# build_recorded FOLDER REFERENCE: FOLDER/source holds a copy of the program, which is
# instrumented and built as FOLDER/program. SOURCES and INCLUDE_FOLDERS are paths within the copy.
# Device code is relocatable if there are several sources, or if LAUNCHES_FROM_KERNELS is set.
build_recorded() {
    local folder=$1 reference=$2 objects=() source object wraps libraries
    local copy=$folder/source flags=("${target_flags[@]}")
    local user_flags=("${INCLUDE_FOLDERS[@]/#/-I$copy/}")
    if ((${#SOURCES[@]} > 1)) || [[ -n $LAUNCHES_FROM_KERNELS ]]; then flags+=("$relocatable_flag"); fi
    [[ ! -f $copy/warpstep-defines.h ]] || user_flags+=(-include "$copy/warpstep-defines.h")

    "$support/trace-tool" hash "${SOURCES[@]/#/$copy/}" >"$folder/source-hash" || return
    find "$copy" -type f -exec "$support/trace-tool" instrument "$reference" {} + || return
    for source in "${SOURCES[@]}"; do
        object=$folder/${#objects[@]}.o
        objects+=("$object")
        if [[ $source == *.c ]]; then
            cc -O2 -fPIC "${user_flags[@]}" -c "$copy/$source" -o "$object"
        else
            "$compiler" "${flags[@]}" "${source_flags[@]}" -include gpu/recorder/recorder.cuh \
                "${user_flags[@]}" -c "$copy/$source" -o "$object"
        fi || return
    done
    read -r -d '' -a wraps < <(nm "$support/hooks.o" | sed -n 's/.* T __wrap_/-Xlinker --wrap=/p')
    read -r -d '' -a libraries < <(nm -u "${objects[@]}" |
        sed -En 's/.* U (cublasLt|cublas|curand)[A-Z].*/-l\1/p' | sort -u)
    "$compiler" "${flags[@]}" "${objects[@]}" "$support"/*.o "${wraps[@]}" "${libraries[@]}" \
        -lpthread -o "$folder/program"
}

# run_recorded FOLDER REFERENCE TRACE ARGUMENT...: returns the program's status. If TRACE does not
# exist afterwards, the reason has been printed.
run_recorded() {
    local folder=$1 reference=$2 trace=$3 status
    shift 3
    rm -f "$trace"
    # Loading a kernel on first use would wait for one that is already running.
    CUDA_MODULE_LOADING=EAGER WARPSTEP_REFERENCE=$reference WARPSTEP_TRACE=$trace \
        WARPSTEP_DRIVER=$gpu_driver WARPSTEP_SOURCE_HASH=$(<"$folder/source-hash") \
        timeout --foreground --kill-after=5 "$TIME_LIMIT" "$folder/program" "$@" </dev/null
    status=$?
    if [[ -f $trace ]]; then
        ((status == 0)) || echo "The program ended with status $status." >&2
    elif ((status == 124 || status == 137)); then
        echo "The program was stopped after $TIME_LIMIT s; a kernel may hang." \
            "No trace was recorded. TIME_LIMIT=SECONDS allows longer." >&2
    elif ((status > 128)); then
        echo "The program was killed by SIG$(kill -l "$status"). No trace was recorded." >&2
    else
        echo "The program ended with status $status and no trace." >&2
    fi
    return "$status"
}
