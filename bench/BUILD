load("//tools:defs.bzl", "memory_binary", "memory_library")

memory_library(
    name = "measure",
    hdrs = ["Measure.h"],
)

# Needs `tools/install bench`.
memory_binary(
    name = "peers",
    srcs = [
        "Contestants.h",
        "Peers.cc",
        "Workloads.h",
    ],
    tags = ["manual"],
    deps = [
        ":measure",
        "//src/memory",
        "//tools/system:boehm",
        "//tools/system:cli11",
        "//tools/system:fmt",
    ],
)

memory_binary(
    name = "pauses",
    srcs = ["Pauses.cc"],
    tags = ["manual"],
    deps = [
        ":measure",
        "//src/memory",
        "//tools/system:cli11",
        "//tools/system:fmt",
    ],
)

memory_binary(
    name = "barriers",
    srcs = ["Barriers.cc"],
    tags = ["manual"],
    deps = [
        "//src/memory:inspector",
        "//tools/system:benchmark",
    ],
)
