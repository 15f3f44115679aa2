load("//tools:defs.bzl", "memory_library")

# For patched copies.
exports_files(
    glob(["*.cc"]),
    visibility = ["//models/faults:__pkg__"],
)

memory_library(
    name = "headers",
    hdrs = glob(["*.h"]),
    strip_include_prefix = "/src",
    visibility = ["//models/faults:__pkg__"],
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
