load("//tools:defs.bzl", "memory_library")

package(default_visibility = ["//visibility:public"])

exports_files(["RunFuzzer.sh"])

memory_library(
    name = "replay_main",
    srcs = ["ReplayMain.cc"],
    coverage = False,
)
