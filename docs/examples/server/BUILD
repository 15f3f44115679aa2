load("//tools:defs.bzl", "build_variant", "memory_binary")

memory_binary(
    name = "server",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//src/memory",
        "//tools/system:cli11",
    ],
)

build_variant(
    name = "server_checked",
    binary = ":server",
    checked = True,
)

build_variant(
    name = "server_unchecked",
    binary = ":server",
    checked = False,
)

BUILDS = [
    ":server_checked",
    ":server_unchecked",
]

sh_test(
    name = "server_test",
    srcs = ["ServerTest.sh"],
    args = ["$(rootpath %s)" % build for build in BUILDS],
    data = BUILDS,
)
