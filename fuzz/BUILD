load("//tools:defs.bzl", "memory_library", "memory_test")
load("//tools:fuzz.bzl", "cc_fuzz_test")

memory_library(
    name = "mutator",
    srcs = [
        "Mutator.cc",
        "SeenConstants.cc",
        "SeenConstants.h",
    ],
    hdrs = ["Mutator.h"],
    coverage = False,
    linkopts = ["-Wl,--wrap=__sanitizer_cov_trace_const_cmp%d" % width for width in (4, 8)],
    deps = [
        "//models/generator:swarm",
        "//models/program",
        "//models/program:bytes",
    ],
)

memory_test(
    name = "mutator_test",
    size = "small",
    srcs = ["MutatorTest.cc"],
    deps = [
        ":mutator",
        "//models/program:text",
    ],
)

cc_fuzz_test(
    name = "collector_fuzz",
    size = "small",
    srcs = ["CollectorFuzz.cc"],
    corpus = glob(["corpus/*"]),
    coverage = False,
    visibility = [
        "//models/faults:__pkg__",
        "//tools/cli:__pkg__",
        "//tools/dist:__pkg__",
        "//tools/faults/hunter:__pkg__",
    ],
    deps = [
        ":mutator",
        "//models/program:bytes",
        "//models/runner:finding",
        "//models/runner:run",
        "//tools/system:fmt",
    ],
)

filegroup(
    name = "regression_traces",
    srcs = glob(["regressions/*.trace"]),
    visibility = ["//tools/dist:__pkg__"],
)

memory_test(
    name = "regressions_test",
    srcs = ["RegressionsTest.cc"],
    both_builds = True,
    data = [
        ":regression_traces",
        "//models/faults:traces",
    ],
    visibility = ["//tools/cli:__pkg__"],
    deps = [
        "//models/runner:input",
        "//models/runner:isolate",
    ],
)
