load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")

collector_layer(
    name = "control",
    visibility = [
        "//src/collector:__pkg__",
        "//src/collector/runtime:__pkg__",
    ],
    deps = [
        "//src/collector/cycle",
        "//src/collector/pacing",
        "//src/collector/threads",
    ],
)

memory_test(
    name = "control_test",
    srcs = ["CornersTest.cc"],
    both_builds = True,
    deps = ["//src/memory:testing"],
)

memory_test(
    name = "stable_addresses_test",
    srcs = ["StableAddressesTest.cc"],
    both_builds = True,
    copts = ["-O2"],
    deps = ["//src/memory:testing"],
)
