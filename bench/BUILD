load("//tools:defs.bzl", "memory_binary", "memory_library")
load(":programs.bzl", "heap_program")

memory_library(
    name = "measure",
    hdrs = ["Measure.h"],
    visibility = ["//bench:__subpackages__"],
)

memory_library(
    name = "workload",
    hdrs = ["Workload.h"],
    visibility = ["//:__subpackages__"],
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

heap_program(
    name = "memory",
    header = "heaps/Ours.h",
    deps = ["//src/memory"],
)

heap_program(
    name = "shared_ptr",
    header = "heaps/SharedPtr.h",
)

heap_program(
    name = "mimalloc",
    header = "heaps/SharedPtr.h",
    tags = ["peer"],
    deps = ["//tools/system:mimalloc"],
)

heap_program(
    name = "boehm",
    header = "heaps/Boehm.h",
    tags = ["peer"],
    deps = ["//tools/system:boehm"],
)

heap_program(
    name = "oilpan",
    copts = ["-fno-rtti"],
    header = "heaps/Oilpan.h",
    tags = ["peer"],
    deps = ["@oilpan"],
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

memory_binary(
    name = "stale_uses",
    srcs = ["StaleUses.cc"],
    tags = ["manual"],
    deps = [
        ":measure",
        "//src/memory",
        "//tools/system:fmt",
    ],
)
