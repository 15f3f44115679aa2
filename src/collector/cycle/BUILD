load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")
load("//tools:variant.bzl", "variant_test")

collector_layer(
    name = "cycle",
    visibility = ["//src/collector/control:__pkg__"],
    deps = ["//src/collector/checks"],
)

memory_test(
    name = "cycle_test",
    srcs = [
        "DyingPointersTest.cc",
        "EvacuatorTest.cc",
        "HolderRescanTest.cc",
        "LifetimeTest.cc",
        "YoungTest.cc",
    ],
    both_builds = True,
    deps = ["//src/memory:testing"],
)

memory_test(
    name = "borrow_test",
    srcs = ["BorrowScanTest.cc"],
    both_builds = True,
    copts = ["-O2"],
    deps = ["//src/memory:testing"],
)

variant_test(
    name = "borrow_test_release",
    binary = "borrow_test",
    flavour = "release",
    mode = "opt",
)
