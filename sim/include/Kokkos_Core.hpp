// A SUBSET of Kokkos, written from its documentation, for seeing the launches underneath. It is
// plain CUDA, so nvcc and hipcc can build it too. docs/supported.md lists what it has.
#pragma once

#include "Kokkos/atomics.hpp"
#include "Kokkos/copy.hpp"
#include "Kokkos/reduce.hpp"
#include "Kokkos/scan.hpp"
