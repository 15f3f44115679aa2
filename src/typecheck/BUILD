load("//tools:defs.bzl", "memory_library", "memory_test")

memory_library(
    name = "audit_header",
    hdrs = ["Audit.h"],
    strip_include_prefix = "/src",
)

# Tests a program's own types. See docs/your-types.md.
memory_library(
    name = "typecheck",
    srcs = [
        "Audit.cc",
        "Choices.cc",
        "Main.cc",
        "Program.cc",
        "Search.cc",
    ],
    hdrs = [
        "Choices.h",
        "Rewire.h",
        "TypeCheck.h",
    ],
    implementation_deps = [":audit_header"],
    strip_include_prefix = "/src",
    visibility = ["//visibility:public"],
    deps = ["//src/memory:inspector"],
)

memory_test(
    name = "typecheck_test",
    srcs = ["TypeCheckTest.cc"],
    both_builds = True,
    deps = [":typecheck"],
)
