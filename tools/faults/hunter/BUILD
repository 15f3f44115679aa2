load("//tools:defs.bzl", "build_variant", "memory_binary", "memory_library")

package(default_testonly = True)

memory_library(
    name = "main",
    srcs = ["Main.cc"],
    hdrs = ["Quarry.h"],
    coverage = False,
    deps = [
        "//models/generator:swarm",
        "//models/runner:files",
        "//models/runner:isolate",
        "//tools/system:fmt",
    ],
    alwayslink = True,
)

QUARRIES = {
    "allocator": [
        "//fuzz/allocator:allocator_fuzz_lib",
        "//models/allocator:harness",
        "//models/runner:files",
        "//properties/allocator:programs",
    ],
    "collector": [
        "//fuzz:collector_fuzz_lib",
        "//models/harness",
        "//models/minimizer:fork_server",
        "//models/program:bytes",
        "//models/runner:input",
        "//models/runner:isolate",
        "//models/runner:run",
    ],
}

[
    memory_binary(
        name = name,
        srcs = [name.capitalize() + "Quarry.cc"],
        features = ["-fuzz_coverage"],
        linkopts = [
            "-fsanitize=fuzzer",
            "-Wl,--wrap=main",
        ],
        tags = ["manual"],
        deps = deps + [
            ":main",
            "//properties:property",
        ],
    )
    for name, deps in QUARRIES.items()
]

# What `./testbed faults` builds in its copy of the checkout.
[
    build_variant(
        name = name + ("_checked" if checked else "_unchecked"),
        binary = name,
        checked = checked,
        fuzz = True,
        tags = ["manual"],
    )
    for name in QUARRIES
    for checked in [
        True,
        False,
    ]
]
