load("//tools:defs.bzl", "memory_library")

# No dependency on src/.
memory_library(
    name = "model",
    srcs = [
        "GuardModel.cc",
        "Program.cc",
    ],
    hdrs = [
        "GuardModel.h",
        "ObjectModel.h",
        "Program.h",
    ],
    deps = ["//tools/system:fmt"],
)

memory_library(
    name = "harness",
    srcs = [
        "GuardHarness.cc",
        "GuardHarness.h",
        "ObjectHarness.cc",
        "ObjectHarness.h",
        "Routes.cc",
        "Routes.h",
        "Run.cc",
    ],
    hdrs = [
        "Checker.h",
        "Run.h",
    ],
    coverage = False,
    visibility = [
        "//fuzz/allocator:__pkg__",
        "//properties/allocator:__pkg__",
        "//tools/faults/hunter:__pkg__",
    ],
    deps = [
        ":model",
        "//src/allocator",
        "//src/allocator:private_headers",
        "//tools/system:fmt",
    ],
)
