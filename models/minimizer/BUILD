load("//models/faults:fault.bzl", "planted_fault")
load("//tools:defs.bzl", "memory_library", "memory_test")

package(default_visibility = ["//:__subpackages__"])

memory_library(
    name = "signature",
    srcs = ["Signature.cc"],
    hdrs = ["Signature.h"],
    coverage = False,
    deps = [
        "//models/program",
        "//models/runner:finding",
    ],
)

memory_library(
    name = "minimizer",
    srcs = [
        "Minimizer.cc",
        "Rewrites.cc",
        "Rewrites.h",
    ],
    hdrs = ["Minimizer.h"],
    coverage = False,
    deps = [
        "//models/generator:shrink",
        "//models/program",
        "//models/program:text",
        "//models/runner:finding",
    ],
)

memory_library(
    name = "fork_server",
    srcs = ["ForkServer.cc"],
    hdrs = ["ForkServer.h"],
    coverage = False,
    deps = [
        ":minimizer",
        ":signature",
        "//models/program:bytes",
        "//models/runner:isolate",
    ],
)

planted_fault(
    name = "hang-and-stale-read",
    programs = {
        "record": {"deps": ["//models/explain:record_main"]},
        "replay": {"deps": ["//models/runner:replay_main"]},
    },
    source = "//src/collector/cycle:Mover.cc",
)

memory_test(
    name = "minimizer_test",
    size = "small",
    srcs = ["MinimizerTest.cc"],
    data = ["//models/minimizer/cpp:every-feature.trace"],
    deps = [
        ":minimizer",
        ":signature",
        "//models/program:text",
        "//models/runner:input",
    ],
)

memory_test(
    name = "minimize_test",
    srcs = ["MinimizeTest.cc"],
    copts = ["-O0"],
    data = [
        "hang-and-stale-read.replay",
        "//models/faults:force-update-only-roots.record",
        "//models/faults:force-update-only-roots.replay",
        "//models/faults:force-update-only-roots.written_test",
        "//models/runner:replay",
    ],
    deps = [
        "//models/generator:swarm",
        "//models/program:text",
        "//models/runner:input",
        "//tools/cli:fixture",
    ],
)
