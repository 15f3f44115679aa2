load("//tools:defs.bzl", "memory_binary", "memory_library", "memory_test")

memory_library(
    name = "plan",
    srcs = [
        "Graph.cc",
        "Mutation.cc",
        "Plan.cc",
        "Setup.cc",
    ],
    hdrs = [
        "Graph.h",
        "Mutation.h",
        "Plan.h",
        "Setup.h",
    ],
    visibility = ["//tools/cli:__pkg__"],
    deps = [
        "//models/program",
        "//models/program:text",
    ],
)

memory_library(
    name = "search",
    srcs = [
        "Search.cc",
        "Witness.cc",
    ],
    hdrs = [
        "Search.h",
        "Witness.h",
    ],
    deps = [
        ":plan",
        "//models/harness",
        "//models/runner:finding",
        "//models/runner:isolate",
        "//models/runner:run",
        "//models/runner:tally",
    ],
)

# A library, so that //models/faults can link it with a broken collector.
memory_library(
    name = "main",
    srcs = ["Main.cc"],
    # CLI11 takes several times longer to compile with optimisation and sanitizers.
    copts = ["-O0"],
    features = ["-sanitizers"],
    visibility = ["//models/faults:__pkg__"],
    deps = [
        ":search",
        "//models/minimizer:fork_server",
        "//models/runner:files",
        "//models/runner:run",
        "//tools/system:cli11",
        "//tools/system:fmt",
    ],
)

memory_binary(
    name = "explore",
    visibility = ["//:__subpackages__"],
    deps = [":main"],
)

memory_test(
    name = "search_test",
    srcs = [
        "GraphTest.cc",
        "SearchTest.cc",
    ],
    deps = [
        ":plan",
        ":search",
        "//models/harness",
        "//models/program:text",
    ],
)
