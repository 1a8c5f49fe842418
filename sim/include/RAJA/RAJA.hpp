// A SUBSET of RAJA, for seeing the launches underneath. It follows RAJA's documentation, and has
// not been checked against the real library. It is plain CUDA, so nvcc and hipcc can build it too.
// docs/supported.md lists what it has.
#pragma once

#include "atomics.hpp"
#include "forall.hpp"
#include "reducers.hpp"
#include "view.hpp"
