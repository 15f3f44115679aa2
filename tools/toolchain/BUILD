load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load(":config.bzl", "FLAVOURS", "toolchain_config")

[
    config_setting(
        name = flavour,
        values = {"platform_suffix": flavour},
    )
    for flavour in FLAVOURS
]

toolchain_config(
    name = "config",
    flavour = select({":" + flavour: flavour for flavour in FLAVOURS} | {
        "//conditions:default": "release",
    }),
)

filegroup(name = "no_files")

cc_toolchain(
    name = "compiler",
    all_files = ":no_files",
    compiler_files = ":no_files",
    dwp_files = ":no_files",
    linker_files = ":no_files",
    objcopy_files = ":no_files",
    strip_files = ":no_files",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    toolchain = ":compiler",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
