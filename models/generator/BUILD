load("//tools:defs.bzl", "memory_library", "memory_test")

package(default_visibility = ["//:__subpackages__"])

memory_library(
    name = "swarm",
    srcs = [
        "Motifs.cc",
        "OwnerMotifs.cc",
        "Swarm.cc",
        "ThreadMotifs.cc",
    ],
    hdrs = [
        "Random.h",
        "Swarm.h",
    ],
    coverage = False,
    deps = [
        "//models/program",
        "//models/program:bytes",
    ],
)

memory_library(
    name = "shrink",
    srcs = ["Shrink.cc"],
    hdrs = ["Shrink.h"],
    coverage = False,
    deps = ["//models/program"],
)

memory_test(
    name = "generator_test",
    size = "small",
    srcs = ["GeneratorTest.cc"],
    deps = [
        ":shrink",
        ":swarm",
        "//models/program:bytes",
        "//models/program:text",
    ],
)
