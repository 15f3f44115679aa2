load("//tools:defs.bzl", "memory_library")

# The library.
memory_library(
    name = "memory",
    visibility = ["//visibility:public"],
    deps = [
        ":front_door",
        "//src/collector",
    ],
)

# The library with the test-bed's hooks.
memory_library(
    name = "inspector",
    visibility = ["//visibility:public"],
    deps = [
        ":inspector_header",
        ":memory",
    ],
)

memory_library(
    name = "build",
    hdrs = ["Build.h"],
    strip_include_prefix = "/src",
    visibility = ["//:__subpackages__"],
)

memory_library(
    name = "front_door",
    hdrs = ["Memory.h"],
    strip_include_prefix = "/src",
    deps = [
        ":headers",
        "//src/allocator",
    ],
)

memory_library(
    name = "headers",
    hdrs = glob(
        ["*.h"],
        exclude = [
            "Build.h",
            "Inspector.h",
            "Memory.h",
        ],
    ),
    strip_include_prefix = "/src",
    deps = ["//src/reflection"],
)

memory_library(
    name = "inspector_header",
    hdrs = ["Inspector.h"],
    strip_include_prefix = "/src",
    visibility = ["//src/heap:__pkg__"],
    deps = [":headers"],
)
