load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")

collector_layer(
    name = "pacing",
    visibility = ["//src/collector/control:__pkg__"],
    deps = ["//src/collector/state"],
)

memory_test(
    name = "pacing_test",
    srcs = ["PacerTest.cc"],
    both_builds = True,
    deps = ["//src/memory:testing"],
)
