load("//tools:defs.bzl", "memory_binary")
load("//tools:variant.bzl", "variant_binary")

exports_files(
    ["MemoryPrinters.py"],
    visibility = ["//:__pkg__"],
)

memory_binary(
    name = "subject",
    testonly = True,
    srcs = ["Subject.cc"],
    copts = [
        "-O0",
        "-g2",
    ],
    deps = [
        "//src/memory",
        "//src/memory:inspector",
    ],
)

[
    (
        variant_binary(
            name = "subject_" + build,
            testonly = True,
            binary = ":subject",
            mode = mode,
        ),
        # Manual, since it needs gdb.
        sh_test(
            name = "printers_test_" + build,
            size = "small",
            srcs = ["PrintersTest.sh"],
            args = [
                "$(rootpath MemoryPrinters.py)",
                "$(rootpath :subject_%s)" % build,
            ],
            data = [
                "MemoryPrinters.py",
                ":subject_" + build,
            ],
            tags = ["manual"],
        ),
    )
    for build, mode in {
        "checked": "fastbuild",
        "unchecked": "opt",
    }.items()
]
