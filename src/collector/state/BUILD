load("//src/collector:layer.bzl", "collector_layer")
load("//tools:defs.bzl", "memory_test")

collector_layer(
    name = "state",
    visibility = [
        "//src/collector/checks:__pkg__",
        "//src/collector/pacing:__pkg__",
        "//src/collector/threads:__pkg__",
    ],
    deps = [
        "//src/collector/stacks",
        "//src/memory:tuning",
    ],
)

memory_test(
    name = "counters_test",
    srcs = ["CountersTest.cc"],
    both_builds = True,
    deps = ["//src/memory:testing"],
)

[
    memory_test(
        name = "stamps_test_" + level,
        srcs = ["StampsTest.cc"],
        copts = ["-" + level],
        deps = ["//src/memory:testing"],
    )
    for level in [
        "O0",
        "O2",
    ]
]
