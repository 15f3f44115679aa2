load("//tools:defs.bzl", "memory_library")

memory_library(
    name = "headers",
    hdrs = glob(["*.h"]),
    strip_include_prefix = "/src",
    deps = ["//src/heap"],
)

memory_library(
    name = "collector",
    srcs = glob(
        ["*.cc"],
        exclude = ["*Test.cc"],
    ),
    implementation_deps = [":headers"],
    visibility = ["//src/memory:__pkg__"],
)
