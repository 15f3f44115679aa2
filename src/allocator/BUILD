load("//tools:defs.bzl", "memory_library", "memory_test")
load("//tools:variant.bzl", "variant_test")

PUBLIC_HEADERS = [
    "AllocationHook.h",
    "Allocator.h",
    "BaseAllocator.h",
    "ClassAllocator.h",
    "DebugAllocator.h",
    "New.h",
    "StlAllocator.h",
]

SOURCES = [
    "AllocationHook.cc",
    "BaseAllocator.cc",
    "DebugAllocator.cc",
    "GuardedHeap.cc",
    "GuardedHeap.h",
    "Misuse.cc",
    "Misuse.h",
    "SystemHeap.cc",
    "SystemHeap.h",
]

memory_library(
    name = "allocator",
    srcs = SOURCES,
    hdrs = PUBLIC_HEADERS,
    includes = [".."],
    visibility = ["//visibility:public"],
    deps = ["//src/memory:build"],
)

# Opt-in: replaces the global operator new and operator delete.
memory_library(
    name = "global_new",
    srcs = ["GlobalNew.cc"],
    visibility = ["//visibility:public"],
    deps = [":allocator"],
    alwayslink = True,
)

# Private headers, for the harness that drives the canaries and the quarantine directly.
memory_library(
    name = "guarded_heap",
    hdrs = [
        "GuardedHeap.h",
        "Misuse.h",
    ],
    visibility = ["//models/allocator:__pkg__"],
    deps = [":allocator"],
)

memory_test(
    name = "allocator_test",
    srcs = [
        "AllocatorTest.cc",
        "DebugAllocatorTest.cc",
    ],
    both_builds = True,
    deps = [":allocator"],
)

# Compiles the allocator afresh, so that the flags apply to it too.
memory_test(
    name = "global_new_test",
    srcs = SOURCES + PUBLIC_HEADERS + [
        "GlobalNew.cc",
        "GlobalNewTest.cc",
    ],
    both_builds = True,
    copts = [
        "-fno-exceptions",
        "-fno-rtti",
    ],
    includes = [".."],
    deps = ["//src/memory:build"],
)

# AddressSanitizer displaces the canaries, so these run the tests checked and with no sanitizer.
[
    variant_test(
        name = test + "_canaries",
        binary = test,
        flavour = "release",
        mode = "fastbuild",
    )
    for test in [
        "allocator_test",
        "global_new_test",
    ]
]
