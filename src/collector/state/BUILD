load("//src/collector:layer.bzl", "collector_layer")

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
