load("//tools:defs.bzl", "memory_library", "memory_test")

package(default_visibility = ["//tools/compiled:__pkg__"])

# Built as the command line is, for the same reason: see //tools/cli:commands.
[
    memory_library(
        name = name,
        srcs = srcs,
        hdrs = hdrs,
        copts = ["-O0"],
        features = ["-sanitizers"],
        deps = deps,
    )
    for name, hdrs, srcs, deps in [
        (
            "tree",
            [
                "Feature.h",
                "Tree.h",
            ],
            ["Tree.cc"],
            ["//tools/system:fmt"],
        ),
        (
            "reduce",
            ["Reduce.h"],
            ["Reduce.cc"],
            [":tree"],
        ),
        (
            "generate",
            [
                "Generate.h",
                "Random.h",
            ],
            [
                "Borrows.cc",
                "Callbacks.cc",
                "Control.cc",
                "Generate.cc",
                "Schema.cc",
                "Schema.h",
                "Scope.cc",
                "Scope.h",
                "Stores.cc",
                "Type.cc",
                "Type.h",
                "Values.cc",
                "Writer.cc",
                "Writer.h",
            ],
            [":tree"],
        ),
        (
            "runtime_text",
            ["Runtime.h"],
            [
                "Runtime.cc",
                "//models/compiled/runtime:files",
            ],
            [],
        ),
    ]
]

memory_test(
    name = "generate_test",
    size = "small",
    srcs = [
        "GenerateTest.cc",
        "ReduceTest.cc",
    ],
    copts = ["-O0"],
    deps = [
        ":generate",
        ":reduce",
    ],
)
