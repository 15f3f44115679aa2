load("//tools:defs.bzl", "memory_binary", "memory_library")

memory_library(
    name = "measure",
    hdrs = ["Measure.h"],
)

memory_library(
    name = "workload",
    hdrs = ["Workload.h"],
    deps = [":measure"],
)

memory_library(
    name = "main",
    srcs = ["Main.cc"],
    tags = ["manual"],
    deps = [
        ":workload",
        "//tools/system:cli11",
        "//tools/system:json",
    ],
)

WORKLOADS = glob(["workloads/*.h"]) + [
    "Workloads.cc",
    "heaps/Heap.h",
]

memory_binary(
    name = "memory",
    srcs = WORKLOADS + ["heaps/Ours.h"],
    tags = ["manual"],
    visibility = ["//:__subpackages__"],
    deps = [
        ":main",
        ":workload",
        "//src/memory",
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
