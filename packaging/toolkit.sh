#!/bin/sh
# Makes the folder that build systems take for a CUDA or ROCm toolkit, in an installed or built
# lib/warpstep. Every path in it is relative, so the tree can be moved.
# usage: toolkit.sh RESOURCE_FOLDER WARPSTEP
set -eu
toolkit=$1/toolkit
rm -rf "$toolkit" "$1/search"
mkdir -p "$1/search" "$toolkit/bin" "$toolkit/lib64" "$toolkit/nvvm/libdevice"

# A conda package cannot hold an empty folder.
echo "CMake looks for this folder. warpstep has no libdevice." >"$toolkit/nvvm/libdevice/README"

# warpstep acts as the compiler that it is called by.
ln -sr "$2" "$toolkit/bin/nvcc"
ln -s nvcc "$toolkit/bin/hipcc"
ln -s ../sim/include "$toolkit/include"
ln -s lib64 "$toolkit/lib"

# Each library is a linker script that names the one runtime. The linker then records its whole
# path, so a program finds it from any shell. OpenMP's library comes along for programs that use it.
openmp=$("${LLVM_CONFIG:-llvm-config-19}" --libdir)/libomp.so
[ -e "$openmp" ] && openmp=" AS_NEEDED($(realpath "$openmp"))" || openmp=
# Those that we lack are here too, since build files name libraries that they never call. A call
# of one is refused by name.
for library in cudart.so cudart_static.a cudadevrt.a culibos.a cuda.so nvToolsExt.so amdhip64.so \
    cublas.so cublas_static.a cublasLt.so cublasLt_static.a curand.so curand_static.a \
    cufft.so cusparse.so cusolver.so nvrtc.so nvidia-ml.so; do
    echo "INPUT(../../libhost.so$openmp)" >"$toolkit/lib64/lib$library"
done

# A copy for LIBRARY_PATH. Were lib64 itself there, CMake would take it for a folder that the linker
# always searches, and a later `make` outside `warpstep with` would fail.
cp -R "$toolkit/lib64" "$1/search/lib"
