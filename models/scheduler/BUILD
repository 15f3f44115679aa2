load("//tools:defs.bzl", "memory_library")

memory_library(
    name = "crew",
    srcs = ["Crew.cc"],
    hdrs = ["Crew.h"],
    coverage = False,
    visibility = [
        "//models/harness:__pkg__",
        "//properties/handshake:__pkg__",
    ],
)
