load("//tools:defs.bzl", "memory_library")

FILES = glob([
    "*.cc",
    "*.h",
])

# Each file's name and text, as the elements of an array.
genrule(
    name = "files",
    srcs = FILES,
    outs = ["files.inc"],
    cmd = """for file in $(SRCS); do
      printf '{"%s", R"embedded(' "$${file##*/}"; cat "$$file"; echo ')embedded"},'
    done >$@""",
    visibility = ["//models/compiled:__pkg__"],
)

# Only for the compiler's warnings and the linter. The test-bed compiles these files when it runs.
memory_library(
    name = "runtime",
    srcs = FILES,
    deps = ["//src/memory"],
)
