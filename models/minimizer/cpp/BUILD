load("@rules_cc//cc:defs.bzl", "cc_test")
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
        "RawStatements.cc",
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

exports_files(
    ["every-feature.trace"],
    visibility = ["//models/minimizer:__pkg__"],
)

# The programs are sources and not tools, so that they are not built again for the host.
genrule(
    name = "write_stale_member",
    testonly = True,
    srcs = [
        "//models/faults:force-update-only-roots.record",
        "//models/faults:force-update-only-roots.replay",
        "//models/faults:force-update-only-roots.trace",
    ],
    outs = ["StaleMember.cc"],
    cmd = """set -- $(SRCS)
        $$2 run $$3 10000 >$@.finding || [ $$? = 1 ]
        $$1 cpp $@.finding 10000 >$@""",
)

[genrule(
    name = "write_" + name,
    testonly = True,
    srcs = [
        "//models/explain:record",
        trace,
    ],
    outs = [name + ".cc"],
    cmd = """set -- $(SRCS)
        echo '# Operations that held before the failure: 9999' | cat - $$2 >$@.finding
        $$1 cpp $@.finding 10000 >$@""",
) for name, trace in {
    "every_feature": "every-feature.trace",
    "every_script": "every-script.trace",
}.items()]

# //models/minimizer:minimize_test runs it on the collector that it was written from.
memory_library(
    name = "stale_member",
    testonly = True,
    srcs = ["StaleMember.cc"],
    visibility = ["//models/faults:__pkg__"],
    deps = ["//src/memory"],
    alwayslink = True,
)

cc_test(
    name = "stale_member_test",
    size = "small",
    deps = [":stale_member"],
)

[cc_test(
    name = name + "_test",
    size = "small",
    srcs = [name + ".cc"],
    copts = ["-O0"],
    deps = ["//src/memory:inspector"],
) for name in [
    "every_feature",
    "every_script",
]]
