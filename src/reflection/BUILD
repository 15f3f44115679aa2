load("//tools:defs.bzl", "memory_library")

memory_library(
    name = "reflection",
    srcs = [
        "Layout.cc",
        "Moving.cc",
    ],
    hdrs = glob(["*.h"]),
    strip_include_prefix = "/src",
    visibility = ["//src:__subpackages__"],
    deps = ["//src/memory:build"],
)
