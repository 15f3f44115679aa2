load("//src/collector:layer.bzl", "collector_layer")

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
