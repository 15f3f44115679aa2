load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")
load("//tools:variant.bzl", "variant_test")

collector_layer(
    name = "runtime",
    visibility = [
        "//src/collector:__pkg__",
        "//src/collector/profiling:__pkg__",
    ],
    deps = [
        "//src/collector/control",
        "//src/memory:inspector_header",
    ],
)

memory_test(
    name = "runtime_test",
    srcs = [
        "NestedHeapsTest.cc",
        "StalePointersTest.cc",
    ],
    both_builds = True,
    deps = ["//src/memory:testing"],
)

# With no sanitizer to stop a stale pointer first.
variant_test(
    name = "runtime_test_release",
    binary = "runtime_test",
    flavour = "release",
    mode = "opt",
)

memory_test(
    name = "barrier_test",
    srcs = ["BarrierTest.cc"],
    both_builds = True,
    copts = ["-O2"],
    deps = ["//src/memory:testing"],
)
