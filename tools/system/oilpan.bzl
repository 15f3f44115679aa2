"""Oilpan, from the Node.js package that `tools/install oilpan` provides. Only //bench:oilpan uses it."""

_BUILD = """
cc_library(
    name = "oilpan",
    hdrs = glob(["include/*.h", "include/cppgc/**/*.h", "include/libplatform/*.h"]),
    # GCC built the library, and ignores this calling convention.
    defines = ["preserve_most=cold"],
    includes = ["include"],
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
)
"""

def _quoted(word):
    return "'" + word.replace("'", "'\\''").replace("$", "$$") + "'"

def _oilpan_impl(ctx):
    install = ctx.execute([ctx.path(Label("//:WORKSPACE")).dirname.get_child("tools/install"), "oilpan"])
    if install.return_code != 0:
        fail(install.stderr)
    prefix = install.stdout.strip()
    ctx.symlink(prefix + "/include/node", "include")
    ctx.file("BUILD", _BUILD.format(linkopts = [
        _quoted(prefix + "/lib/libnode.so.137"),
        _quoted("-Wl,-rpath," + prefix + "/lib"),
        "-Wl,--allow-shlib-undefined",
    ]))

oilpan = repository_rule(implementation = _oilpan_impl, environ = ["HOME", "XDG_CACHE_HOME"], local = True)
