load("//tools:defs.bzl", "memory_library", "memory_test")

memory_library(
    name = "reflection",
    srcs = [
        "Identity.cc",
        "Layout.cc",
        "Moving.cc",
    ],
    hdrs = glob(["*.h"]),
    strip_include_prefix = "/src",
    visibility = ["//src:__subpackages__"],
    deps = ["//src/memory:build"],
)

filegroup(
    name = "sources",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["*Test.cc"],
    ),
    visibility = ["//src/memory:__pkg__"],
)

memory_test(
    name = "reflection_test",
    srcs = glob(["*Test.cc"]),
    both_builds = True,
    deps = ["//src/memory:testing"],
)
