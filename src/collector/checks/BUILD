load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")

collector_layer(
    name = "checks",
    # It only looks at the heap, so its edges would lead the fuzzer nowhere.
    coverage = False,
    visibility = ["//src/collector/cycle:__pkg__"],
    deps = ["//src/collector/state"],
)

memory_test(
    name = "checks_test",
    srcs = [
        "DiagnosticsTest.cc",
        "VerifierTest.cc",
    ],
    both_builds = True,
    deps = [
        "//src/collector:headers",
        "//src/memory:testing",
    ],
)
