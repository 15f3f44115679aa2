load("//tools:defs.bzl", "memory_library", "memory_test")

# Not optimised or sanitized, like the command that uses it: a newcomer waits for this.
memory_library(
    name = "validate",
    srcs = glob(
        ["*.cc"],
        exclude = ["*Test.cc"],
    ),
    hdrs = glob(["*.h"]),
    copts = ["-O0"],
    features = ["-sanitizers"],
    visibility = ["//tools/cli:__pkg__"],
    deps = [
        "//models/harness:costs",
        "//models/minimizer:signature",
        "//models/program",
        "//models/runner:files",
        "//models/runner:finding",
        "//models/runner:input",
        "//models/runner:tally",
        "//tools/cli:median",
        "//tools/cli:process",
        "//tools/cli:replay_job",
        "//tools/cli:stage",
        "//tools/cli:stopwatch",
        "//tools/compiled:execute",
        "//tools/copy",
        "//tools/system:fmt",
        "//tools/system:json",
    ],
)

memory_test(
    name = "validate_test",
    srcs = ["ValidateTest.cc"],
    copts = ["-O0"],
    data = ["MockBazel.sh"],
    deps = [
        "//tools/cli:fixture",
        "//tools/compiled:finding",
        "//tools/copy",
    ],
)
