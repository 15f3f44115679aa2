load("//tools:defs.bzl", "memory_library", "memory_test")

# A library, so that //models/faults can link the same properties with a broken collector.
memory_library(
    name = "properties",
    testonly = True,
    srcs = [
        "GraphMachine.cc",
        "ProgramProperties.cc",
        "Property.cc",
        "Property.h",
    ],
    # RapidCheck's templates are slow to compile with sanitizers, and are not under test.
    features = ["-sanitizers"],
    visibility = ["//models/faults:__pkg__"],
    deps = [
        "//models/generator:swarm",
        "//models/harness:outcome",
        "//models/minimizer:fork_server",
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
