load(":library.bzl", "library_archive", "packaged_libraries")

# The library as its users get it. Manual, so that only what needs it compiles it again.
[
    packaged_libraries(
        name = name,
        library = "//src/typecheck",
        mode = mode,
        tags = ["manual"],
        visibility = ["//:__pkg__"],
    )
    for name, mode in {
        "memory": "opt",
        "memory-checked": "fastbuild",
    }.items()
]

library_archive(
    name = "archive",
    builds = [
        ":memory",
        ":memory-checked",
    ],
    library = "//src/typecheck",
    tags = ["manual"],
    visibility = [
        "//tools/cli:__pkg__",
        "//tools/compiled:__pkg__",
    ],
)
