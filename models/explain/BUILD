load("//tools:defs.bzl", "memory_binary", "memory_library", "memory_test")
load("//tools:embed.bzl", "embedded_text")

package(default_visibility = ["//:__subpackages__"])

embedded_text(
    name = "Markup",
    srcs = ["page/Page.html"],
)

embedded_text(
    name = "Style",
    srcs = ["page/Page.css"],
)

embedded_text(
    name = "Script",
    # do not sort
    srcs = [
        "page/Timeline.js",
        "page/Graphs.js",
        "page/Pools.js",
        "page/Main.js",
    ],
)

memory_library(
    name = "snapshot",
    hdrs = ["Snapshot.h"],
)

# Built as the command line is, for the same reason: see //tools/cli:commands.
memory_library(
    name = "page",
    srcs = [
        "Layout.cc",
        "Markup.inc",
        "Page.cc",
        "Script.inc",
        "Style.inc",
    ],
    hdrs = [
        "Layout.h",
        "Page.h",
    ],
    copts = ["-O0"],
    features = ["-sanitizers"],
    deps = [
        ":snapshot",
        "//models/program:text",
        "//models/runner:finding",
        "//models/runner:input",
        "//tools/system:fmt",
        "//tools/system:json",
    ],
)

memory_library(
    name = "record_main",
    srcs = [
        "BlockMap.cc",
        "BlockMap.h",
        "Frame.cc",
        "Frame.h",
        "RecordMain.cc",
        "TakeSnapshot.cc",
        "TakeSnapshot.h",
    ],
    deps = [
        ":snapshot",
        "//models/harness",
        "//models/harness/types",
        "//models/minimizer/cpp",
        "//models/runner:files",
        "//models/runner:isolate",
        "//tools/system:fmt",
        "//tools/system:json",
    ],
)

memory_binary(
    name = "record",
    deps = [":record_main"],
)

# Needs `tools/install browser`.
memory_test(
    name = "browser_test",
    srcs = ["BrowserTest.cc"],
    copts = ["-O0"],
    data = [
        "page/Scenarios.js",
        ":record",
        "//models/faults:force-update-only-roots.record",
        "//models/faults:force-update-only-roots.replay",
        "//models/minimizer:hang-and-stale-read.record",
        "//models/minimizer:hang-and-stale-read.replay",
        "//models/runner:replay",
    ],
    tags = ["manual"],
    deps = ["//tools/cli:fixture"],
)
