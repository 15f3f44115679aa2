load("//tools:defs.bzl", "memory_library", "memory_test")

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
            "Tuning.h",
        ],
    ),
    strip_include_prefix = "/src",
    visibility = [
        "//src/collector:__subpackages__",
        "//src/heap:__pkg__",
    ],
    deps = ["//src/reflection"],
)

memory_library(
    name = "tuning",
    hdrs = ["Tuning.h"],
    strip_include_prefix = "/src",
    visibility = ["//src/collector/state:__pkg__"],
)

memory_library(
    name = "inspector_header",
    hdrs = ["Inspector.h"],
    strip_include_prefix = "/src",
    visibility = ["//src/collector/runtime:__pkg__"],
    deps = [
        ":headers",
        ":tuning",
    ],
)

memory_library(
    name = "testing",
    testonly = True,
    hdrs = glob(["testing/*.h"]),
    strip_include_prefix = "/src",
    visibility = ["//src:__subpackages__"],
    deps = [
        ":inspector",
        "//tools/system:gtest",
    ],
)

memory_test(
    name = "memory_test",
    srcs = [
        "FunctionTest.cc",
        "PointersTest.cc",
        "VectorTest.cc",
    ],
    both_builds = True,
    deps = [
        ":testing",
        "//tools/system:rapidcheck",
    ],
)

[
    memory_library(
        name = name,
        testonly = True,
        srcs = [source],
        deps = [":testing"],
        alwayslink = True,
    )
    for name, source in [
        ("early_and_late", "testing/EarlyAndLate.cc"),
        ("global_roots", "GlobalRootsTest.cc"),
    ]
]

[
    memory_test(
        name = "global_roots_%s_test" % name,
        both_builds = True,
        deps = link_order,
    )
    for name, link_order in [
        (
            "first",
            [
                "global_roots",
                "early_and_late",
            ],
        ),
        (
            "last",
            [
                "early_and_late",
                "global_roots",
            ],
        ),
    ]
]

filegroup(
    name = "sources",
    srcs = glob(["*.h"]) + [
        "//src/collector:sources",
        "//src/heap:sources",
        "//src/reflection:sources",
    ],
)

[
    sh_test(
        name = name,
        srcs = [script],
        args = ["$(CC)"],
        data = inputs + [":sources"],
        toolchains = ["@bazel_tools//tools/cpp:current_cc_toolchain"],
    )
    for name, script, inputs in [
        (
            "own_build_test",
            "OwnBuildTest.sh",
            [
                "testing/Frugal.cc",
                "testing/ScrubStack.h",
            ],
        ),
        (
            "refusals_test",
            "RefusalsTest.sh",
            [
                "Misuses.refused.cc",
                "//src/allocator:header_files",
            ],
        ),
    ]
]
