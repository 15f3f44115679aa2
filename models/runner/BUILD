load("//tools:defs.bzl", "memory_binary", "memory_library", "memory_test")

package(default_visibility = ["//:__subpackages__"])

memory_library(
    name = "files",
    srcs = ["Files.cc"],
    hdrs = ["Files.h"],
    coverage = False,
)

memory_library(
    name = "finding",
    srcs = ["Finding.cc"],
    hdrs = ["Finding.h"],
    coverage = False,
    deps = [
        ":files",
        "//models/harness:outcome",
        "//models/program",
        "//models/program:bytes",
        "//models/program:text",
        "//tools/system:fmt",
    ],
)

memory_library(
    name = "input",
    srcs = ["Input.cc"],
    hdrs = ["Input.h"],
    coverage = False,
    deps = [
        ":files",
        "//models/program",
        "//models/program:bytes",
        "//models/program:text",
        "//tools/system:fmt",
    ],
)

memory_library(
    name = "tally",
    srcs = ["Tally.cc"],
    hdrs = ["Tally.h"],
    coverage = False,
)

# Only the targets from here on link the collector.
memory_library(
    name = "run",
    srcs = [
        "Run.cc",
        "Watchdog.cc",
        "Watchdog.h",
        "WatchedRun.cc",
    ],
    hdrs = [
        "Run.h",
        "WatchedRun.h",
    ],
    coverage = False,
    deps = [
        ":files",
        ":finding",
        ":tally",
        "//models/harness",
        "//tools/system:fmt",
    ],
)

memory_library(
    name = "isolate",
    srcs = ["Isolate.cc"],
    hdrs = ["Isolate.h"],
    deps = [
        ":files",
        ":finding",
        ":run",
        "//tools/system:fmt",
    ],
)

memory_library(
    name = "replay_main",
    srcs = ["ReplayMain.cc"],
    deps = [
        ":files",
        ":input",
        ":isolate",
        "//models/minimizer:fork_server",
        "//tools/system:fmt",
    ],
)

memory_binary(
    name = "replay",
    deps = [":replay_main"],
)

memory_test(
    name = "isolate_test",
    size = "small",
    srcs = ["IsolateTest.cc"],
    deps = [
        ":isolate",
        "//models/harness",
        "//models/program:text",
    ],
)
