load("//tools:defs.bzl", "memory_binary", "memory_library")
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
