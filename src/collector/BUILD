load("//tools:defs.bzl", "memory_library", "memory_test")
load("//tools:variant.bzl", "variant_test")

# For patched copies.
exports_files(
    glob(["**/*.cc"]),
    visibility = ["//models:__subpackages__"],
)

memory_library(
    name = "headers",
    hdrs = glob(["**/*.h"]),
    strip_include_prefix = "/src",
    visibility = [
        "//models/designs:__pkg__",
        "//models/faults:__pkg__",
        "//models/minimizer:__pkg__",
        "//properties/handshake:__pkg__",
    ],
    deps = ["//src/heap"],
)

# These only look at the heap, so their edges would lead the fuzzer nowhere.
OBSERVERS = [
    "profiling/RootPath.cc",
    "profiling/Survey.cc",
    "checks/Verifier.cc",
]

memory_library(
    name = "observers",
    srcs = OBSERVERS,
    coverage = False,
    implementation_deps = [":headers"],
)

memory_library(
    name = "collector",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["**/*Test.cc"] + OBSERVERS,
    ),
    implementation_deps = [
        ":headers",
        ":observers",
    ],
    visibility = ["//src/memory:__pkg__"],
)

filegroup(
    name = "sources",
    srcs = glob(
        [
            "**/*.cc",
            "**/*.h",
        ],
        exclude = ["**/*Test.cc"],
    ),
    visibility = ["//src/memory:__pkg__"],
)

memory_test(
    name = "collector_test",
    srcs = [
        "CornersTest.cc",
        "PacerTest.cc",
        "checks/DiagnosticsTest.cc",
        "checks/VerifierTest.cc",
        "cycle/LifetimeTest.cc",
        "cycle/YoungTest.cc",
        "profiling/ProfilingTest.cc",
    ],
    both_builds = True,
    deps = [
        ":headers",
        "//src/memory:testing",
    ],
)

memory_test(
    name = "threads_test",
    srcs = ["threads/ThreadsTest.cc"],
    both_builds = True,
    deps = ["//src/memory:testing"],
)

variant_test(
    name = "threads_test_tsan",
    binary = "threads_test",
    flavour = "tsan",
    mode = "opt",
)

memory_test(
    name = "stack_test",
    srcs = [
        "cycle/StackTest.cc",
        "threads/FibersTest.cc",
    ],
    both_builds = True,
    copts = ["-O2"],
    env = {"ASAN_OPTIONS": "detect_stack_use_after_return=1"},
    deps = ["//src/memory:testing"],
)

sh_test(
    name = "stack_test_no_fake_stack",
    srcs = ["stack_test"],
    env = {"ASAN_OPTIONS": "detect_stack_use_after_return=0"},
)

variant_test(
    name = "stack_test_release",
    binary = "stack_test",
    flavour = "release",
    mode = "opt",
)
