load("//tools:defs.bzl", "memory_library", "memory_test")
load("//tools:variant.bzl", "variant_test")

memory_library(
    name = "programs",
    testonly = True,
    srcs = ["Programs.cc"],
    hdrs = ["Programs.h"],
    coverage = False,
    visibility = ["//tools/faults/hunter:__pkg__"],
    deps = [
        "//models/allocator:harness",
        "//tools/system:rapidcheck",
    ],
)

memory_test(
    name = "allocator_properties",
    srcs = [
        "AllocatorProperties.cc",
        "Finding.cc",
        "Finding.h",
    ],
    both_builds = True,
    visibility = ["//:__subpackages__"],
    deps = [
        ":programs",
        "//models/allocator:harness",
        "//models/runner:files",
        "//models/runner:finding",
        "//src/memory:build",
        "//tools/system:rapidcheck",
    ],
)

# With no sanitizer, so that xnew and the other routes stand on the canaries too.
variant_test(
    name = "allocator_properties_canaries",
    binary = "allocator_properties",
    flavour = "release",
    mode = "fastbuild",
)
