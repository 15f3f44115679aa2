"""Builds programs with a fault planted in one file of the collector, leaving src/ as it is."""

load("//tools:defs.bzl", "memory_binary")

def planted_fault(name, source, programs):
    """Applies NAME.patch to a copy of `source`, and makes NAME.PROGRAM for each program.

    The copy comes first on the linker's command line and defines all that the original does, so
    the original is never taken from its library. If it were, the link would fail on duplicates.

    Args:
      name: The fault's name.
      source: The one .cc file that the patch changes.
      programs: For each program's name, its further arguments to cc_binary, with `deps`.
    """
    native.genrule(
        name = name,
        srcs = [name + ".patch", source],
        outs = [name + ".cc"],
        cmd = "patch --quiet --force --follow-symlinks --read-only=ignore --output=$@ " +
              "$(location %s) $(location %s.patch)" % (source, name),
    )
    for program, arguments in programs.items():
        memory_binary(
            name = "%s.%s" % (name, program),
            testonly = True,
            srcs = [name + ".cc"],
            **(arguments | {"deps": arguments["deps"] + ["//src/collector:headers"]})
        )
