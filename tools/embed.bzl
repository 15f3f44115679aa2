"""Puts text files into a C++ program."""

def embedded_text(name, srcs):
    """Makes NAME.inc, the files joined into one raw string literal, for #include.

    Args:
      name: The target's name.
      srcs: The files, in order.
    """
    native.genrule(
        name = name,
        srcs = srcs,
        outs = [name + ".inc"],
        cmd = """{ printf 'R"embedded('; cat $(SRCS); echo ')embedded"'; } >$@""",
    )
