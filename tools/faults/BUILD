load("//tools:defs.bzl", "memory_library", "memory_test")

# Not optimised or sanitized, like the command that uses it: a newcomer waits for this.
memory_library(
    name = "faults",
    srcs = [
        "Edits.cc",
        "Fault.cc",
        "Hunter.cc",
        "Mutants.cc",
        "Refresh.cc",
        "Score.cc",
        "Words.cc",
        "Words.h",
    ],
    hdrs = [
        "Edits.h",
        "Fault.h",
        "Hunter.h",
        "Mutants.h",
        "Refresh.h",
        "Score.h",
    ],
    copts = ["-O0"],
    features = ["-sanitizers"],
    visibility = ["//tools/cli:__pkg__"],
    deps = [
        "//models/generator:swarm",
        "//models/runner:files",
        "//tools/cli:median",
        "//tools/cli:process",
        "//tools/copy",
        "//tools/system:fmt",
    ],
)

memory_test(
    name = "faults_test",
    size = "small",
    srcs = [
        "CommandTest.cc",
        "MutantsTest.cc",
        "RefreshTest.cc",
    ],
    copts = ["-O0"],
    deps = [
        ":faults",
        "//tools/cli:fixture",
        "//tools/copy",
    ],
)

# It reads the checkout, since a patch may name any file, so its result is never cached.
memory_test(
    name = "patches_test",
    srcs = ["PatchesTest.cc"],
    copts = ["-O0"],
    data = ["//:testbed"],
    tags = [
        "external",
        "no-sandbox",
    ],
    deps = [
        ":faults",
        "//tools/copy",
    ],
)
