load("//tools:defs.bzl", "memory_library")

# Built like the command line that it is part of, since a newcomer waits for it.
memory_library(
    name = "driver",
    srcs = [
        "Comparison.cc",
        "Costs.cc",
        "Report.cc",
        "Rounds.cc",
        "Session.cc",
    ],
    hdrs = [
        "Comparison.h",
        "Costs.h",
        "Report.h",
        "Rounds.h",
        "Session.h",
    ],
    copts = ["-O0"],
    features = ["-sanitizers"],
    visibility = ["//tools/cli:__pkg__"],
    deps = [
        "//bench:workload",
        "//models/runner:files",
        "//tools/cli:median",
        "//tools/cli:process",
        "//tools/cli:replay_job",
        "//tools/system:fmt",
        "//tools/system:json",
    ],
)
