"""Makes random LLVM IR programs, free of undefined behaviour, that nest the things which DXIL lacks:
odd and wide integers, vectors, aggregates, intrinsics, pointers that meet, untyped memory, calls and irreducible loops.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

IN_WORDS = 16
HASH_WORDS = 32
WIDTHS = (1, 3, 8, 8, 16, 16, 21, 32, 32, 32, 33, 48, 64, 64, 65, 96, 128)
# Types without padding, whose size is the same in every data layout.
MEMORY_TYPES = {
    "i8": 1, "i16": 2, "i24": 3, "i32": 4, "i40": 5, "i64": 8, "i128": 16, "float": 4, "double": 8,
    "<2 x i16>": 4, "<4 x i8>": 4, "<3 x i32>": 12, "<2 x float>": 8, "<16 x i1>": 2, "[2 x i32]": 8,
    "{ i32, <2 x i16>, [2 x float] }": 16, "<{ i8, i32, i16 }>": 7,
}  # fmt: skip
MEMBERS = {
    "[2 x i32]": {"0": "i32", "1": "i32"},
    "{ i32, <2 x i16>, [2 x float] }": {"0": "i32", "1": "<2 x i16>", "2, 0": "float", "2, 1": "float"},
    "<{ i8, i32, i16 }>": {"0": "i8", "1": "i32", "2": "i16"},
}
# Variables of 48 bytes.
VARIABLES = (
    "[12 x i32]", "[48 x i8]", "[3 x [4 x float]]", "[6 x i64]", "[24 x i16]", "[3 x <4 x i32>]",
    "[3 x { i32, <2 x i16>, [2 x float] }]", "{ [2 x double], [8 x i8], [2 x [3 x i32]] }",
)  # fmt: skip
VARIABLE_BYTES = 48


@dataclass(frozen=True)
class Value:
    type: str
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


@dataclass(frozen=True)
class Pointer:
    name: str
    room: int
    alignment: int
    may_be_buffer: bool = False


def split_list(text: str) -> list[str]:
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "[{<") - (letter in "]}>")
        parts = [*parts, ""] if letter == "," and depth == 0 else [*parts[:-1], parts[-1] + letter]
    return [part.strip() for part in parts]


def lanes_of(type_: str) -> tuple[int, str]:
    """The length and element of a vector or array. A scalar has length 0."""
    count, separator, element = type_[1:-1].partition(" x ")
    return (int(count), element) if separator and count.isdigit() else (0, type_)


def bits_of(type_: str) -> int:
    count, scalar = lanes_of(type_)
    return max(count, 1) * {"float": 32, "double": 64}.get(scalar, int(scalar[1:]) if scalar[0] == "i" else 0)


def shaped(scalar: str, like: str) -> str:
    count = lanes_of(like)[0]
    return f"<{count} x {scalar}>" if count else scalar


def splat(type_: str, number: int | float) -> str:
    count, scalar = lanes_of(type_)
    return f"splat ({scalar} {number})" if count else str(number)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.top: list[str] = []
        self.variables: list[str] = []
        self.lines: list[str] = []
        self.values: list[Value] = []
        self.pointers: list[Pointer] = []
        self.names = 0
        self.block = "entry"
        self.depth = 0

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def emit(self, type_: str, text: str) -> Value:
        value = Value(type_, self.name("%v"))
        self.lines.append(f"  {value.name} = {text}")
        return value

    def do(self, text: str) -> None:
        self.lines.append(f"  {text}")

    def start(self, block: str) -> None:
        self.lines.append(f"{block}:")
        self.block = block

    def binary(self, opcode: str, left: Value, right: Value | int) -> Value:
        operand = right.name if isinstance(right, Value) else splat(left.type, right)
        return self.emit(left.type, f"{opcode} {left}, {operand}")

    def cast(self, opcode: str, value: Value, type_: str) -> Value:
        return value if value.type == type_ else self.emit(type_, f"{opcode} {value} to {type_}")

    def call(self, type_: str, name: str, *operands: Value | str) -> Value:
        return self.emit(type_, f"call {type_} @llvm.{name}({', '.join(map(str, operands))})")

    def resize(self, value: Value, type_: str) -> Value:
        narrows = bits_of(type_) < bits_of(value.type)
        return self.cast("trunc" if narrows else self.random.choice(("zext", "sext")), value, type_)

    # Operands

    def any_type(self) -> str:
        scalar = f"i{self.random.choice(WIDTHS)}"
        is_vector = self.random.random() < 0.25 and scalar in ("i8", "i16", "i32", "i64")
        return f"<{self.random.randint(2, 4)} x {scalar}>" if is_vector else scalar

    def operand(self, type_: str) -> Value:
        """Some bits of this type, made from earlier values."""
        if type_ in MEMBERS:
            whole = Value(type_, "poison")
            for path, member in MEMBERS[type_].items():
                whole = self.emit(type_, f"insertvalue {whole}, {self.operand(member)}, {path}")
            return whole
        width, same = bits_of(type_), [value for value in self.values if value.type == type_]
        if same and self.random.random() < 0.5:
            return self.random.choice(same)
        if type_[0] == "i" and self.random.random() < 0.25:
            edges = (0, 1, 2, 8, -1, 1 << width - 1, (1 << width - 1) - 1, self.random.getrandbits(width))
            return Value(type_, str(self.random.choice(edges) % (1 << width)))
        source = self.random.choice(self.values)
        bits = self.resize(self.cast("bitcast", source, f"i{bits_of(source.type)}"), f"i{width}")
        if width > bits_of(source.type):
            bits = self.binary("mul", bits, self.random.getrandbits(width) | 1)
        return self.cast("bitcast", bits, type_)

    def below(self, limit: int) -> Value:
        return self.binary("urem", self.operand("i32"), limit)

    def condition(self) -> Value:
        left = self.operand(f"i{self.random.choice(WIDTHS)}")
        predicate = self.random.choice(("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"))
        return self.emit("i1", f"icmp {predicate} {left}, {self.operand(left.type).name}")

    def real(self, type_: str) -> Value:
        """A float that is neither huge nor denormal."""
        whole = self.cast("sitofp", self.operand(self.random.choice(("i8", "i21", "i32", "i48"))), type_)
        return self.emit(type_, f"fmul {whole}, {self.random.choice((1.0, 0.5, 0.125, -0.25))}")

    def keep(self, value: Value) -> None:
        """Makes the value an operand of later ones, and mixes it into the output."""
        if value.type in MEMBERS:
            for path, member in MEMBERS[value.type].items():
                self.keep(self.emit(member, f"extractvalue {value}, {path}"))
            return
        self.values.append(value)
        bits = self.cast("bitcast", value, f"i{bits_of(value.type)}")
        slot = self.emit("ptr", f"getelementptr i32, ptr %out, i32 {self.random.randrange(HASH_WORDS)}")
        total = self.emit("i32", f"load i32, {slot}")
        for low in range(0, bits_of(value.type), 32):
            word = self.resize(self.binary("lshr", bits, low), "i32")
            total = self.binary("add", self.binary("mul", total, 31), word)
        self.do(f"store {total}, {slot}")

    # Values

    def arithmetic(self) -> None:
        type_ = self.any_type()
        width = bits_of(lanes_of(type_)[1])
        opcodes = ["add", "sub", "mul", "and", "or", "xor"]
        opcodes += ["shl", "lshr", "ashr", "udiv", "urem", "sdiv", "srem"] if width > 1 else []
        result = self.operand(type_)
        for opcode in self.random.choices(opcodes, k=self.random.randint(1, 3)):
            right = self.operand(type_)
            if opcode in ("shl", "lshr", "ashr"):
                right = self.binary("urem", right, width)
            elif opcode[1:] in ("div", "rem"):
                # Neither 0 nor -1.
                right = self.binary("lshr", right, self.random.randrange(width))
                right = self.binary("or", self.binary("and", right, -2), 2)
            result = self.binary(opcode, result, right)
        self.keep(result)

    def intrinsic(self) -> None:
        type_ = self.any_type()
        x, y, width = self.operand(type_), self.operand(type_), bits_of(lanes_of(type_)[1])
        name = self.random.choice((
            "smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "abs", "ctlz", "cttz",
            "ctpop", "bitreverse", "bswap", "fshl", "fshr", "scmp", "ucmp", "sadd", "uadd", "ssub", "usub",
            "smul", "umul",
        ))  # fmt: skip
        if width == 1 or (name == "bswap" and width % 16):
            self.keep(self.emit(type_, f"freeze {x}"))
        elif name[1:] in ("add", "sub", "mul"):
            flag = shaped("i1", type_)
            pair = self.call(f"{{ {type_}, {flag} }}", f"{name}.with.overflow", x, y)
            self.keep(self.emit(type_, f"extractvalue {pair}, 0"))
            self.keep(self.cast("zext", self.emit(flag, f"extractvalue {pair}, 1"), type_))
        elif name in ("abs", "ctlz", "cttz"):
            self.keep(self.call(type_, name, x, "i1 false"))
        elif name in ("ctpop", "bitreverse", "bswap"):
            self.keep(self.call(type_, name, x))
        else:
            self.keep(self.call(type_, name, x, y, *([self.operand(type_)] if name.startswith("fsh") else [])))

    def floating(self) -> None:
        type_ = self.random.choice(("float", "double"))
        x, y, integer = self.real(type_), self.real(type_), f"i{self.random.choice(WIDTHS[1:])}"
        name = self.random.choice((
            "floor", "ceil", "trunc", "round", "roundeven", "fabs", "sqrt", "copysign", "minimum", "maximum", "ldexp",
            "frexp", "fptosi.sat", "fptoui.sat", "is.fpclass", "fneg", "sitofp", "uitofp",
        ))  # fmt: skip
        if name in ("copysign", "minimum", "maximum"):
            self.keep(self.call(type_, name, x, y))
        elif name == "ldexp":
            self.keep(self.call(type_, name, x, self.binary("sub", self.below(100), 50)))
        elif name == "frexp":
            pair = self.call(f"{{ {type_}, i32 }}", name, x)
            self.keep(self.emit(type_, f"extractvalue {pair}, 0"))
            self.keep(self.emit("i32", f"extractvalue {pair}, 1"))
        elif name.endswith(".sat"):
            self.keep(self.call(integer, name, self.emit(type_, f"fmul {x}, {y.name}")))
        elif name == "is.fpclass":
            self.keep(self.call("i1", name, self.operand(type_), f"i32 {self.random.randrange(1024)}"))
        elif name == "fneg":
            self.keep(self.emit(type_, f"fneg {x}"))
        elif name.endswith("itofp"):
            self.keep(self.cast(name, self.operand(integer), type_))
        else:
            self.keep(self.call(type_, name, self.call(type_, "fabs", x) if name == "sqrt" else x))

    def vector(self) -> None:
        count, scalar = self.random.randint(2, 4), self.random.choice(("i8", "i16", "i32", "i64"))
        type_ = f"<{count} x {scalar}>"
        x, y = self.operand(type_), self.operand(type_)
        x = self.emit(type_, f"insertelement {x}, {self.operand(scalar)}, {self.below(count)}")
        mask = ", ".join(f"i32 {self.random.randrange(2 * count)}" for _ in range(count))
        y = self.emit(type_, f"shufflevector {x}, {y}, <{count} x i32> <{mask}>")
        less = self.emit(shaped("i1", type_), f"icmp slt {x}, {y.name}")
        self.keep(self.emit("i1", f"extractelement {less}, {self.below(count)}"))
        self.keep(self.emit(type_, f"select {less}, {x}, {self.operand(type_)}"))
        self.keep(self.call(scalar, f"vector.reduce.{self.random.choice(('add', 'xor', 'smax', 'umin'))}", y))

    # Memory

    def initializer(self, type_: str) -> str:
        count, element = lanes_of(type_)
        if self.random.random() < 0.15:
            return "zeroinitializer"
        if type_[0] == "<" and self.random.random() < 0.5:
            return f"splat ({element} {self.random.randrange(100)})"
        if count or type_[0] == "{":
            members = [element] * count if count else split_list(type_[1:-1])
            return type_[0] + ", ".join(f"{member} {self.initializer(member)}" for member in members) + type_[-1]
        return str(self.random.getrandbits(bits_of(type_)) if type_[0] == "i" else self.random.randrange(999) / 4)

    def variable(self) -> None:
        type_, kind = self.random.choice(VARIABLES), self.random.choice(("local", "global", "global", "shared"))
        name = self.name("%local" if kind == "local" else "@global")
        if kind == "local":
            self.variables.append(f"  {name} = alloca {type_}, align 16")
        elif kind == "global":
            self.top.append(f"{name} = internal global {type_} {self.initializer(type_)}, align 16")
        else:
            self.top.append(f"{name} = internal addrspace(3) global {type_} undef, align 16")
            name = self.emit("ptr", f"addrspacecast ptr addrspace(3) {name} to ptr").name
        if kind != "global":
            byte = self.operand("i8")
            self.do(f"call void @llvm.memset(ptr align 16 {name}, {byte}, i32 {VARIABLE_BYTES}, i1 false)")
        self.pointers.append(Pointer(name, VARIABLE_BYTES, 16))

    def pointer(self, room: int, in_buffer: bool = True) -> Pointer:
        """A pointer with this many bytes behind it, moved on by a random step."""
        fitting = [each for each in self.pointers if each.room >= room and (in_buffer or not each.may_be_buffer)]
        base = self.random.choice(fitting)
        # An access of a buffer is taken to be aligned, unless its offset is a constant.
        narrow_steps = () if base.may_be_buffer else (("i8", 1), ("i16", 2), ("[3 x i8]", 3))
        steps = (("i32", 4), ("[2 x i32]", 8)) + narrow_steps
        step, size = self.random.choice(steps)
        most = self.random.randint(0, (base.room - room) // size)
        is_constant = self.random.random() < 0.5
        index = Value("i32", str(most)) if is_constant else self.below(most + 1)
        moved = self.emit("ptr", f"getelementptr {step}, ptr {base.name}, {index}")
        stride = most * size if is_constant else size
        alignment = min(base.alignment, stride & -stride or 16)
        return replace(base, name=moved.name, room=base.room - most * size, alignment=alignment)

    def access(self) -> None:
        type_, size = self.random.choice(list(MEMORY_TYPES.items()))
        place = self.pointer(size, in_buffer="<{" not in type_ and "i1>" not in type_)
        if self.random.random() < 0.5:
            self.do(f"store {self.operand(type_)}, ptr {place.name}, align {place.alignment}")
        else:
            self.keep(self.emit(type_, f"load {type_}, ptr {place.name}, align {place.alignment}"))

    def atomic(self) -> None:
        place = self.pointer(4)
        if place.alignment < 4:
            return
        opcode = self.random.choice(("add", "sub", "and", "nand", "xor", "max", "umin", "xchg", "uinc_wrap"))
        self.keep(self.emit("i32", f"atomicrmw {opcode} ptr {place.name}, {self.operand('i32')} seq_cst, align 4"))

    def block_operation(self) -> None:
        room = self.random.randint(1, 24)
        target, source = self.pointer(room, in_buffer=False), self.pointer(room, in_buffer=False)
        length = self.random.choice((Value("i32", str(room)), self.below(room + 1)))
        name, operand = self.random.choice(
            (("memset", str(self.operand("i8"))), ("memmove", f"ptr align {source.alignment} {source.name}"))
        )
        self.do(f"call void @llvm.{name}(ptr align {target.alignment} {target.name}, {operand}, {length}, i1 false)")

    @staticmethod
    def either(name: str, first: Pointer, second: Pointer) -> Pointer:
        may_be_buffer = first.may_be_buffer or second.may_be_buffer
        return Pointer(name, min(first.room, second.room), min(first.alignment, second.alignment), may_be_buffer)

    def pointers_to_merge(self) -> tuple[Pointer, Pointer]:
        first, second = self.pointer(16), self.pointer(16)
        merged = self.either("", first, second)
        return (first, first) if merged.may_be_buffer and merged.alignment < 4 else (first, second)

    def select_pointer(self) -> None:
        first, second = self.pointers_to_merge()
        chosen = self.emit("ptr", f"select {self.condition()}, ptr {first.name}, ptr {second.name}")
        self.pointers.append(self.either(chosen.name, first, second))

    def hide_pointer(self) -> None:
        """Through a table in memory, and then an integer."""
        first, second = self.pointer(16, in_buffer=False), self.pointer(16, in_buffer=False)
        table, known = self.name("@table"), [each.name for each in self.pointers if each.name[0] == "@"]
        initial = f"getelementptr (i8, ptr {self.random.choice(known)}, i32 16)"
        self.top.append(f"{table} = internal global [3 x ptr] [ptr null, ptr {initial}, ptr undef]")
        self.do(f"store ptr {first.name}, ptr {table}")
        self.do(f"store ptr {second.name}, ptr getelementptr (ptr, ptr {table}, i32 2)")
        slot = self.emit("ptr", f"getelementptr ptr, ptr {table}, {self.below(3)}")
        found = self.emit("ptr", f"load ptr, {slot}")
        self.keep(self.emit("i1", f"icmp eq {found}, {first.name}"))
        moved = self.cast("inttoptr", self.binary("add", self.cast("ptrtoint", found, "i64"), 4), "ptr")
        merged = self.either(moved.name, first, second)
        self.pointers.append(Pointer(moved.name, min(merged.room, 32) - 4, min(merged.alignment, 4)))

    # Control flow

    def nested(self, count: int) -> None:
        self.depth += 1
        self.statements(count)
        self.depth -= 1

    def scoped(self, body: Callable[[], None]) -> None:
        values, pointers = list(self.values), list(self.pointers)
        body()
        self.values, self.pointers = values, pointers

    def branch(self) -> None:
        arms = [self.name("arm") for _ in range(self.random.randint(2, 3))]
        join, type_ = self.name("join"), self.any_type()
        first, second = self.pointers_to_merge()
        if len(arms) == 2:
            self.do(f"br {self.condition()}, label %{arms[0]}, label %{arms[1]}")
        else:
            selector = self.resize(self.below(4), self.random.choice(("i8", "i32", "i65")))
            cases = f"{selector.type} 1, label %{arms[1]} {selector.type} 2, label %{arms[2]}"
            self.do(f"switch {selector}, label %{arms[0]} [ {cases} ]")
        inputs: list[tuple[str, str, str]] = []

        def arm_body() -> None:
            self.nested(self.random.randint(0, 3))
            inputs.append((self.operand(type_).name, self.random.choice((first, second)).name, self.block))

        for arm in arms:
            self.start(arm)
            self.scoped(arm_body)
            self.do(f"br label %{join}")
        self.start(join)
        value = self.emit(type_, f"phi {type_} " + ", ".join(f"[ {each[0]}, %{each[2]} ]" for each in inputs))
        pointer = self.emit("ptr", "phi ptr " + ", ".join(f"[ {each[1]}, %{each[2]} ]" for each in inputs))
        self.pointers.append(self.either(pointer.name, first, second))
        self.keep(value)

    def loop(self) -> None:
        """Up to three trips with a walking pointer. It may be entered in the middle too."""
        head, middle, done, type_ = self.name("head"), self.name("middle"), self.name("done"), self.any_type()
        base, initial, before = self.pointer(28), self.operand(type_), self.block
        trips = self.random.choice((self.below(3), Value("i32", "2")))
        skips = self.condition() if self.random.random() < 0.5 else None
        self.do(f"br {skips}, label %{middle}, label %{head}" if skips else f"br label %{head}")
        types, starts, latch = ("i32", "ptr", type_), ("0", base.name, initial.name), self.name("latch")
        nexts = [self.name("%next") for _ in types]

        def carry(block: str, names: list[str], source: str, from_start: bool) -> list[Value]:
            self.start(block)
            entries = [f", [ {start}, %{before} ]" if from_start else "" for start in starts]
            rows = zip(types, names, entries, strict=True)
            return [self.emit(each, f"phi {each} [ {name}, %{source} ]{entry}") for each, name, entry in rows]

        def half(state: list[Value]) -> None:
            alignment = min(base.alignment, 4)
            self.pointers.append(replace(base, name=state[1].name, room=base.room - 8, alignment=alignment))
            self.keep(state[2])
            self.nested(self.random.randint(1, 2))

        state = carry(head, nexts, latch, True)
        self.scoped(lambda: half(state))
        self.do(f"br label %{middle}")
        state = carry(middle, [each.name for each in state], self.block, skips is not None)
        half(state)
        self.do(f"{nexts[0]} = add {state[0]}, 1")
        self.do(f"{nexts[1]} = getelementptr i32, {state[1]}, i32 1")
        self.do(f"{nexts[2]} = xor {state[2]}, {self.operand(type_).name}")
        self.do(f"br label %{latch}")
        self.start(latch)
        self.do(f"br {self.emit('i1', f'icmp ult {state[0]}, {trips.name}')}, label %{head}, label %{done}")
        self.start(done)

    def function(self) -> None:
        name, type_, record = self.name("@callee"), self.any_type(), "[12 x i32]"
        argument, shared, copied = self.operand(type_), self.pointer(16), self.pointer(VARIABLE_BYTES, in_buffer=False)
        outer = (self.variables, self.lines, self.values, self.pointers, self.block)
        self.variables, self.lines, self.values, self.block = [], [], [Value(type_, "%x")], "entry"
        self.pointers = [each for each in self.pointers if each.name[0] == "@"]
        self.pointers += [replace(shared, name="%shared"), Pointer("%copy", VARIABLE_BYTES, 4)]
        self.nested(3)
        self.do(f"call void @llvm.memcpy(ptr align 4 %result, ptr align 4 %copy, i32 {VARIABLE_BYTES}, i1 false)")
        pointers = f"ptr sret({record}) align 4 {{}}, ptr byval({record}) align 4 {{}}, ptr {{}}, ptr %out"
        self.finish(f"internal void {name}({pointers.format('%result', '%copy', '%shared')}, {type_} %x)")
        self.variables, self.lines, self.values, self.pointers, self.block = outer
        result = self.name("%result")
        self.variables.append(f"  {result} = alloca {record}, align 4")
        self.do(f"call void {name}({pointers.format(result, copied.name, shared.name)}, {argument})")
        self.pointers.append(Pointer(result, VARIABLE_BYTES, 4))

    def statements(self, count: int) -> None:
        kinds = [self.arithmetic, self.intrinsic, self.floating, self.vector, self.atomic, self.block_operation]
        kinds += [self.arithmetic, self.select_pointer, self.hide_pointer, *[self.access] * 5]
        kinds += [self.branch, self.branch, self.loop, self.function] if self.depth < 2 else []
        for kind in self.random.choices(kinds, k=count):
            kind()

    def finish(self, signature: str) -> None:
        self.top += [f"define {signature} {{", "entry:", *self.variables, *self.lines, "  ret void", "}"]

    def program(self) -> str:
        self.top.append(f"@first = internal global [12 x i32] {self.initializer('[12 x i32]')}, align 16")
        self.pointers += [Pointer("@first", VARIABLE_BYTES, 16), Pointer("%in", 4 * IN_WORDS, 4, True)]
        for position in range(6):
            slot = self.emit("ptr", f"getelementptr i32, ptr %in, i32 {position}")
            self.values.append(self.emit("i32", f"load i32, {slot}"))
        for _ in range(self.random.randint(1, 4)):
            self.variable()
        self.statements(16)
        for each in self.pointers[:6]:
            if each.room == VARIABLE_BYTES:
                self.keep(self.emit("<12 x i32>", f"load <12 x i32>, ptr {each.name}, align 4"))
        self.finish("void @test(ptr %in, ptr %out)")
        return "\n".join(self.top) + "\n"


def generate(seed: int) -> tuple[str, list[int]]:
    """A program and its input words."""
    generator = Generator(seed)
    return generator.program(), [generator.random.getrandbits(32) for _ in range(IN_WORDS)]
