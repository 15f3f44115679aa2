load("//tools:defs.bzl", "memory_library", "memory_test")

memory_library(
    name = "property",
    testonly = True,
    srcs = ["Property.cc"],
    hdrs = ["Property.h"],
    coverage = False,
    # RapidCheck's templates are slow to compile with sanitizers, and are not under test.
    features = ["-sanitizers"],
    visibility = ["//tools/faults/hunter:__pkg__"],
    deps = [
        "//models/generator:swarm",
        "//models/minimizer:fork_server",
        "//models/program:text",
        "//models/runner:isolate",
        "//models/runner:run",
        "//tools/system:gtest",
        "//tools/system:rapidcheck",
    ],
)

# A library, so that //models/faults can link the same properties with a broken collector.
memory_library(
    name = "properties",
    testonly = True,
    srcs = [
        "GraphMachine.cc",
        "ProgramProperties.cc",
    ],
    features = ["-sanitizers"],
    visibility = ["//models/faults:__pkg__"],
    deps = [
        ":property",
        "//models/generator:swarm",
        "//models/harness:outcome",
        "//models/program:bytes",
        "//models/program:text",
        "//models/reference",
        "//models/runner:isolate",
        "//models/runner:run",
        "//tools/system:gtest",
        "//tools/system:rapidcheck",
    ],
    alwayslink = True,
)

memory_test(
    name = "collector_properties",
    both_builds = True,
    shard_count = 2,
    visibility = ["//tools/cli:__pkg__"],
    deps = [":properties"],
)
