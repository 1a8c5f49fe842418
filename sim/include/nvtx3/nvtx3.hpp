// NVTX's C++ forms, which do nothing either. Their attributes take anything and keep nothing.
#pragma once
#include "nvToolsExt.h"

namespace nvtx3 {
inline namespace v1 {

struct attribute {
    template <class... Parts> constexpr attribute(const Parts &...) {}
};

using rgb = attribute;
using argb = attribute;
using color = attribute;
using category = attribute;
using message = attribute;
using payload = attribute;
using event_attributes = attribute;

struct domain {
    struct global {};
};

template <class Domain = domain::global> struct registered_string_in : attribute {
    using attribute::attribute;
    template <class Text> static registered_string_in get() { return {}; }
};

template <class Domain = domain::global> struct scoped_range_in {
    template <class... Parts> explicit scoped_range_in(const Parts &...) {}
    ~scoped_range_in() {}
};

template <class Domain = domain::global> using named_category_in = registered_string_in<Domain>;
template <class Domain = domain::global> using unique_range_in = scoped_range_in<Domain>;
using registered_string = registered_string_in<>;
using named_category = named_category_in<>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

struct range_handle {};
template <class... Parts> range_handle start_range(const Parts &...) { return {}; }
inline void end_range(range_handle) {}
template <class... Parts> void mark(const Parts &...) {}
template <class Domain, class... Parts> void mark_in(const Parts &...) {}

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IN(Domain)
