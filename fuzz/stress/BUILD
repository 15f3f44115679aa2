load("//tools:defs.bzl", "memory_binary", "memory_library")
load("//tools:variant.bzl", "variant_test")

memory_library(
    name = "workers",
    srcs = [
        "Board.cc",
        "Board.h",
        "Objects.cc",
        "Objects.h",
        "Stress.cc",
        "Worker.cc",
        "Worker.h",
    ],
    hdrs = ["Stress.h"],
    implementation_deps = ["//src/memory:inspector"],
)

memory_library(
    name = "main",
    srcs = ["Main.cc"],
    # CLI11 takes several times longer to compile with optimisation and sanitizers.
    copts = ["-O0"],
    features = ["-sanitizers"],
    deps = [
        ":workers",
        "//tools/system:cli11",
    ],
)

memory_binary(
    name = "stress",
    deps = [":main"],
)

[
    variant_test(
        name = "tsan_test_" + build,
        args = [
            "--threads=4",
            "--time=6s",
        ],
        binary = "stress",
        flavour = "tsan",
        mode = mode,
    )
    for build, mode in [
        ("checked", "fastbuild"),
        ("unchecked", "opt"),
    ]
]
