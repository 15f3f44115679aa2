load("//tools:defs.bzl", "memory_library")
load("//tools:variant.bzl", "variant_binary")
load(":dist.bzl", "packaged_testbed")

# All is manual, so that //... does not compile everything again for other flavours.
package(default_visibility = ["//:__pkg__"])

exports_files(["package/memory.symbols"])

filegroup(
    name = "cmake",
    srcs = glob(["package/*.cmake"]),
)

filegroup(
    name = "pack",
    srcs = [
        "Pack.sh",
        "package/memory.pc.in",
    ],
)

# With this project's compiler and flags, whatever those of a project that depends on it.
[
    variant_binary(
        name = "programs/" + name,
        binary = "//tools/cli:" + name,
        flavour = "asan",
        mode = "fastbuild",
        tags = ["manual"],
    )
    for name in [
        "campaign_worker",
        "compiled_runner",
        "testbed",
    ]
]

packaged_testbed(
    name = "testbed",
    testonly = True,
    folders = {
        ":programs/campaign_worker": "libexec/memory",
        ":programs/compiled_runner": "libexec/memory",
        ":programs/testbed": "libexec/memory",
        "//fuzz:collector_fuzz_corpus": "share/memory/fuzz/corpus",
        "//fuzz:regression_traces": "share/memory/fuzz/regressions",
        "//fuzz/allocator:allocator_fuzz_corpus": "share/memory/fuzz/allocator/corpus",
        "//models/faults:traces": "share/memory/models/faults",
        "//tools/cli:packaged_programs": "libexec/memory",
    },
    launcher = "package/Launcher.sh",
    tags = ["manual"],
    visibility = ["//visibility:public"],
)

# For the linter. ConsumersTest.sh builds these as other projects would.
memory_library(
    name = "consumer",
    srcs = glob([
        "consumer/*.cc",
        "consumer/*.h",
    ]),
    tags = ["manual"],
    deps = ["//src/typecheck"],
)
