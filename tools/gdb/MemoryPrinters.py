"""Shows the collector's pointers and Vector in gdb. Load it with `source MemoryPrinters.py`.

It only reads memory, so it works on a core file and passes no barrier. The bit layouts are those
that memory/Encoding.h and heap/Accessor.h draw.
"""

import re

import gdb
import gdb.printing

WORD = 8
OFFSET_SHIFT = 48
ADDRESS_MASK = (1 << OFFSET_SHIFT) - 1
TOP_BIT = 1 << 63  # Of a dead pointer, and of a marker.
FAR_OFFSET = 0x7FFF  # Only in a large object, which never moves.
MARKER_ADDRESS_MASK = (1 << 44) - 1
EXPIRED = 1 << 18
ARRAY_PREFIX = 2 * WORD

POINTER = r"^Memory::(Object|Root|Pinned|Weak)Ptr<.*>$"


def read_word(address):
    return int.from_bytes(gdb.selected_inferior().read_memory(address, WORD).tobytes(), "little")


def without_reference(value):
    is_reference = value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if is_reference else value


class Target:
    """What a pointer names, past any markers."""

    def __init__(self, pointer):
        self.type = pointer.type.strip_typedefs().template_argument(0).strip_typedefs()
        self.address = 0
        self.note = "null"
        storage = pointer["storage_"]
        if any(field.name == "slot" for field in storage.type.strip_typedefs().fields()):
            bits = int(storage["slot"]["bits"])
        else:
            bits = read_word(int(storage["cell_"])) if int(storage["cell_"]) else 0
        if bits & TOP_BIT:
            self.note = "null (its target died)"
        elif bits:
            self._follow(bits, pointer.type.strip_typedefs().tag.startswith("Memory::WeakPtr<"))

    def _follow(self, bits, is_weak):
        self.address, self.note = bits & ADDRESS_MASK, ""
        offset = bits >> OFFSET_SHIFT
        if offset == FAR_OFFSET:
            return
        seen = set()
        header = read_word(self.address - offset - WORD)
        while header & TOP_BIT and self.address not in seen:
            seen.add(self.address)
            self.address = (header & MARKER_ADDRESS_MASK) * WORD + WORD + offset
            self.note = " (moved)"
            header = read_word(self.address - offset - WORD)
        if is_weak and header & EXPIRED:
            self.address, self.note = 0, "null (expired)"

    def is_array(self):
        return self.type.code == gdb.TYPE_CODE_ARRAY

    def size(self):
        return read_word(self.address) if self.address else 0

    def capacity(self):
        return read_word(self.address + WORD) if self.address else 0

    def get(self):
        """The raw pointer that Get() would give, to the dynamic type."""
        element = self.type.target() if self.is_array() else self.type
        skipped = max(ARRAY_PREFIX, element.alignof) if self.is_array() and self.address else 0
        raw = gdb.Value(self.address + skipped).cast(element.pointer())
        return raw.cast(raw.dynamic_type) if self.address else raw

    def elements(self):
        return (("[%d]" % index, self.get()[index]) for index in range(self.size()))


class PointerPrinter:
    """Stops at the target's address, as for a raw pointer, since graphs have cycles."""

    def __init__(self, pointer):
        self._pointer = without_reference(pointer)
        self._name = re.sub(r"^Memory::", "", self._pointer.type.strip_typedefs().tag)

    def to_string(self):
        try:
            target = Target(self._pointer)
        except gdb.MemoryError:
            return self._name + " (uninitialised or stale)"
        if not target.address:
            return "%s %s" % (self._name, target.note)
        length = " of length %d" % target.size() if target.is_array() else ""
        return self._name + length + target.note

    def children(self):
        try:
            target = Target(self._pointer)
        except gdb.MemoryError:
            return []
        if target.is_array():
            return target.elements()
        return [("get()", target.get())] if target.address else []


class VectorPrinter:
    def __init__(self, vector):
        self._storage = vector["storage_"]

    def to_string(self):
        try:
            target = Target(self._storage)
            return "Vector of length %d, capacity %d" % (target.size(), target.capacity())
        except gdb.MemoryError:
            return "Vector (uninitialised or stale)"

    def children(self):
        try:
            return Target(self._storage).elements()
        except gdb.MemoryError:
            return []

    def display_hint(self):
        return "array"


class Get(gdb.Function):
    """$get(POINTER) is the raw pointer to its target, as in `print $get(hero)->hp`."""

    def __init__(self):
        super().__init__("get")

    def invoke(self, pointer):
        pointer = without_reference(pointer)
        name = pointer.type.strip_typedefs().tag or ""
        if name.startswith("Memory::Vector<"):
            return Target(pointer["storage_"]).get()
        if not re.match(POINTER, name):
            raise gdb.GdbError("$get takes a managed pointer or a Vector, not %s" % pointer.type)
        return Target(pointer).get()


printers = gdb.printing.RegexpCollectionPrettyPrinter("Memory")
printers.add_printer("pointers", POINTER, PointerPrinter)
printers.add_printer("Vector", r"^Memory::Vector<.*>$", VectorPrinter)
gdb.printing.register_pretty_printer(None, printers, replace=True)
Get()
