load("//tools:defs.bzl", "memory_library")
load("//tools:embed.bzl", "embedded_text")

embedded_text(
    name = "Pieces",
    srcs = [
        "Basics.pieces",
        "Classes.pieces",
        "Containers.pieces",
    ],
)

memory_library(
    name = "cpp",
    srcs = [
        "CollectorStatements.cc",
        "CppTest.cc",
        "Expectations.cc",
        "ObjectStatements.cc",
        "Pieces.cc",
        "Pieces.h",
        "Pieces.inc",
        "PointerStatements.cc",
        "Spelling.cc",
        "Spelling.h",
        "Statements.h",
    ],
    hdrs = ["CppTest.h"],
    # It only joins strings, once, and a user waits for it to compile.
    copts = ["-O0"],
    visibility = ["//models/explain:__pkg__"],
    deps = [
        "//models/harness",
        "//models/program",
        "//models/program:text",
        "//models/runner:finding",
        "//tools/system:fmt",
    ],
)
