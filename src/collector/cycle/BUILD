load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")

collector_layer(
    name = "cycle",
    visibility = ["//src/collector/control:__pkg__"],
    deps = ["//src/collector/checks"],
)

memory_test(
    name = "cycle_test",
    srcs = [
        "LifetimeTest.cc",
        "YoungTest.cc",
    ],
    both_builds = True,
    deps = ["//src/memory:testing"],
)
