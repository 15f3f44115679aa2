load("//tools:defs.bzl", "memory_library", "memory_test")

package(default_visibility = [
    "//tools/campaign:__pkg__",
    "//tools/cli:__pkg__",
    "//tools/validate:__pkg__",
])

# Built as the command line is, for the same reason: see //tools/cli:commands.
[
    memory_library(
        name = name,
        srcs = [part + ".cc" for part in parts],
        hdrs = [part + ".h" for part in parts],
        copts = ["-O0"],
        features = ["-sanitizers"],
        deps = deps + ["//tools/system:fmt"],
    )
    for name, parts, deps in [
        (
            "finding",
            ["Finding"],
            ["//models/runner:files"],
        ),
        (
            "execute",
            [
                "Execute",
                "Toolchain",
            ],
            [
                ":finding",
                "//models/compiled:runtime_text",
                "//models/runner:tally",
                "//tools/cli:process",
            ],
        ),
        (
            "search",
            [
                "Reduction",
                "Search",
            ],
            [
                ":execute",
                "//models/compiled:generate",
                "//models/compiled:reduce",
                "//tools/cli:stopwatch",
            ],
        ),
    ]
]

memory_library(
    name = "runner_main",
    srcs = ["RunnerMain.cc"],
    copts = ["-O0"],
    features = ["-sanitizers"],
    deps = [":search"],
)

[
    memory_test(
        name = name,
        srcs = [source],
        copts = ["-O0"],
        data = data + ["//tools/library:archive"],
        deps = [":search"],
    )
    for name, source, data in [
        ("oracles_test", "OraclesTest.cc", []),
        (
            "regressions_test",
            "RegressionsTest.cc",
            ["//fuzz/compiled:regressions"],
        ),
    ]
]
