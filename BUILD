exports_files(
    [
        ".bazelversion",
        ".clang-tidy",
        "testbed",
    ],
    visibility = ["//tools:__subpackages__"],
)
