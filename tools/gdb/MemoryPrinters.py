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
TOP_BIT = 1 << 63  # Of a dead pointer, and of a stub.
TAG_SHIFT = 55
OBJECT_BIT = 1 << 54
FAR_OFFSET = 0x7F  # Offsets are in words. This one stands for any that is too large to store.
SIGNATURE_SHIFT = 57
SIGNATURE = 0x4D
STUB_SIZE_SHIFT = 46
STUB_TAG_SHIFT = 38  # The signed distance to the new block is below it.
CHUNK = 1 << 16
LARGEST_MOVABLE_BLOCK = CHUNK // 4
EXPIRED = 1 << 16
ARRAY_PREFIX = 2 * WORD

POINTER = r"^Memory::(Object|Root|Pinned|Weak)Ptr<.*>$"


def read_word(address):
    return int.from_bytes(gdb.selected_inferior().read_memory(address, WORD).tobytes(), "little")


class StaleError(Exception):
    """The pointer's target has been freed."""


UNREADABLE = (gdb.MemoryError, StaleError)


def is_stub(header):
    return header >> SIGNATURE_SHIFT == SIGNATURE


def stub_distance(stub):
    span = 1 << STUB_TAG_SHIFT
    return ((stub + span // 2) % span - span // 2) * WORD


def stub_size(stub):
    return ((stub >> STUB_SIZE_SHIFT & 0x7FF) + 1) * WORD


def tag_of(word):
    """Of a pointer or a header."""
    return word >> (STUB_TAG_SHIFT if is_stub(word) else TAG_SHIFT) & 0xFF


def find_stub_around(address):
    """The block of the stub that covers `address`, or None. A stub lies within one chunk."""
    lowest = max((address - 1) // CHUNK * CHUNK, address - LARGEST_MOVABLE_BLOCK)
    for block in range((address - 1) // WORD * WORD, lowest - 1, -WORD):
        header = read_word(block)
        if is_stub(header) and address <= block + stub_size(header):
            return block
    return None


def without_reference(value):
    is_reference = value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if is_reference else value


class Target:
    """What a pointer names, past any stubs."""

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
        offset = bits >> OFFSET_SHIFT & FAR_OFFSET
        if offset == FAR_OFFSET:
            block = find_stub_around(self.address)
            if block is None:
                return
        else:
            block = -(-self.address // WORD) * WORD - offset * WORD - WORD
        seen = set()
        header = read_word(block)
        is_current = tag_of(header) == tag_of(bits)
        while is_current and is_stub(header) and block not in seen:
            seen.add(block)
            self.address += stub_distance(header)
            self.note = " (moved)"
            block += stub_distance(header)
            header = read_word(block)
        if not is_current or header & TOP_BIT or not header & OBJECT_BIT:
            raise StaleError("the pointer is stale")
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
        except UNREADABLE:
            return self._name + " (uninitialised or stale)"
        if not target.address:
            return "%s %s" % (self._name, target.note)
        length = " of length %d" % target.size() if target.is_array() else ""
        return self._name + length + target.note

    def children(self):
        try:
            target = Target(self._pointer)
        except UNREADABLE:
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
        except UNREADABLE:
            return "Vector (uninitialised or stale)"

    def children(self):
        try:
            return Target(self._storage).elements()
        except UNREADABLE:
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
