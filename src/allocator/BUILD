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
    "BlockIndex.cc",
    "DebugAllocator.cc",
    "GuardedHeap.cc",
    "Misuse.cc",
    "SystemHeap.cc",
]

memory_library(
    name = "headers",
    hdrs = PUBLIC_HEADERS,
    strip_include_prefix = "/src",
    deps = ["//src/memory:build"],
)

# Visible to the harness, which drives the canaries and the quarantine directly.
memory_library(
    name = "private_headers",
    hdrs = [
        "BlockIndex.h",
        "GuardedHeap.h",
        "Misuse.h",
        "SystemHeap.h",
    ],
    strip_include_prefix = "/src",
    visibility = ["//models/allocator:__pkg__"],
    deps = [":headers"],
)

memory_library(
    name = "allocator",
    srcs = SOURCES,
    implementation_deps = [":private_headers"],
    visibility = ["//visibility:public"],
    deps = [":headers"],
)

# Opt-in: replaces the global operator new and operator delete.
memory_library(
    name = "global_new",
    srcs = ["GlobalNew.cc"],
    visibility = ["//visibility:public"],
    deps = [":allocator"],
    alwayslink = True,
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

memory_test(
    name = "block_index_test",
    srcs = ["BlockIndexTest.cc"],
    deps = [
        ":allocator",
        ":private_headers",
    ],
)

# Stands for @platforms//:incompatible, which needs a download.
constraint_setting(name = "possibility")

constraint_value(
    name = "impossible",
    constraint_setting = ":possibility",
)

# Clang's ThreadSanitizer defines the global operators itself, so no program can.
NOT_UNDER_TSAN = select({
    "//tools/toolchain:tsan": [":impossible"],
    "//conditions:default": [],
})

# Compiles the allocator afresh, so that the flags apply to it too.
memory_test(
    name = "global_new_test",
    srcs = SOURCES + [
        "GlobalNew.cc",
        "GlobalNewTest.cc",
    ],
    copts = [
        "-fno-exceptions",
        "-fno-rtti",
    ],
    target_compatible_with = NOT_UNDER_TSAN,
    deps = [":private_headers"],
)

variant_test(
    name = "global_new_test_unchecked",
    binary = "global_new_test",
    mode = "opt",
    target_compatible_with = NOT_UNDER_TSAN,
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

sh_test(
    name = "refusals_test",
    srcs = ["RefusalsTest.sh"],
    args = ["$(CC)"],
    data = PUBLIC_HEADERS + ["Misuses.refused.cc"],
    toolchains = ["@bazel_tools//tools/cpp:current_cc_toolchain"],
)

filegroup(
    name = "header_files",
    srcs = glob(["*.h"]),
    visibility = ["//src/memory:__pkg__"],
)
