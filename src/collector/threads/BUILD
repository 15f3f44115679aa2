load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")
load("//tools:variant.bzl", "variant_test")

collector_layer(
    name = "threads",
    visibility = [
        "//properties/handshake:__pkg__",
        "//src/collector/control:__pkg__",
    ],
    deps = ["//src/collector/state"],
)

memory_test(
    name = "threads_test",
    srcs = [
        "SafePointsTest.cc",
        "ThreadsTest.cc",
    ],
    both_builds = True,
    deps = ["//src/memory:testing"],
)

variant_test(
    name = "threads_test_tsan",
    binary = "threads_test",
    flavour = "tsan",
    mode = "opt",
)

memory_test(
    name = "put_off_test",
    srcs = ["PutOffCallsTest.cc"],
    both_builds = True,
    copts = ["-O2"],
    deps = ["//src/memory:testing"],
)

variant_test(
    name = "put_off_test_release",
    binary = "put_off_test",
    flavour = "release",
    mode = "opt",
)
