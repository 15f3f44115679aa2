load("//tools:defs.bzl", "memory_library")

# Each layer may use only those before it.
LAYERS = [
    "stacks",
    "state",
    "checks",
    "cycle",
    "pacing",
    "threads",
    "control",
    "runtime",
    "profiling",
]

memory_library(
    name = "collector",
    implementation_deps = [
        "//src/collector/profiling",
        "//src/collector/runtime",
    ],
    visibility = ["//src/memory:__pkg__"],
)

# For patched copies of its sources, and for tests that damage a heap.
alias(
    name = "headers",
    actual = "//src/collector/control",
    visibility = [
        "//models/designs:__pkg__",
        "//models/faults:__pkg__",
        "//models/minimizer:__pkg__",
        "//src/collector/checks:__pkg__",
    ],
)

filegroup(
    name = "sources",
    srcs = ["//src/collector/%s:sources" % layer for layer in LAYERS],
    visibility = ["//src/memory:__pkg__"],
)
