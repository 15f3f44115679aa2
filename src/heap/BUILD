load("//tools:defs.bzl", "memory_library")

memory_library(
    name = "heap",
    srcs = glob(
        ["*.cc"],
        exclude = ["*Test.cc"],
    ),
    hdrs = glob(["*.h"]),
    strip_include_prefix = "/src",
    visibility = ["//src/collector:__pkg__"],
    deps = ["//src/memory:inspector_header"],
)
