load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")

collector_layer(
    name = "profiling",
    # It only looks at the heap, so its edges would lead the fuzzer nowhere.
    coverage = False,
    visibility = ["//src/collector:__pkg__"],
    deps = ["//src/collector/runtime"],
)

memory_test(
    name = "profiling_test",
    srcs = ["ProfilingTest.cc"],
    both_builds = True,
    deps = ["//src/memory:testing"],
)
