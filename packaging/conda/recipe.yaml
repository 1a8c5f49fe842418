# warpstep on conda-forge's clang 19, for rattler-build. `make conda` builds it: see installer.sh.
package:
  name: warpstep
  version: ${{ env.get("WARPSTEP_VERSION") }}

source:
  - path: ../..
  # conda-forge has no package for this one header.
  - path: ${{ env.get("STB_HEADER") }}
    target_directory: include/stb

build:
  script:
    - export C_INCLUDE_PATH="$SRC_DIR/include"
    - make -j"$CPU_COUNT" install TOOLCHAIN="$PREFIX" PREFIX="$PREFIX" CFLAGS=-O2 LDFLAGS=-s
  dynamic_linking:
    # `grade` runs a copy of the program from another folder, so its libraries' path must be whole.
    binary_relocation: false

requirements:
  # The compilers that build warpstep are the ones that it runs, so they too lie in its prefix.
  host:
    - clangxx 19.1.*
    - llvmdev 19.1.*
    - llvm-openmp 19.1.*
    - gxx 14.*
    - binutils
    - make
    - sysroot_linux-64 2.28.*
    - cmark-gfm
    - jansson
    - libarchive
    - libiconv
    - ncurses
    - zlib
    - zstd
  run:
    - __glibc >=2.28
    - clangxx 19.1.*
    - llvm-tools-19
    - llvm-openmp 19.1.*
    - gxx 14.*
    - binutils
    - make
    - sysroot_linux-64 2.28.*
    # Its library changes name with each release, which its package does not declare.
    - ${{ pin_compatible("cmark-gfm", exact=True) }}
    - bubblewrap >=0.8
    - cccl 3.0.*
    - libopenblas

tests:
  - script:
      - warpstep doctor

about:
  summary: Run, step through and check CUDA and HIP programs without a GPU
  license: MIT
  license_file: LICENSE
