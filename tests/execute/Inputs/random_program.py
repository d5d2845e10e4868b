"""Makes a random HLSL program, and works out in Python what it must compute.

Each piece of the program is its text together with a function that evaluates it. A value is a flat list of 32-bit
words, row by row. Nothing depends on an order of evaluation or on anything else that HLSL leaves open.
"""

import math
import random
from dataclasses import dataclass, field, replace
from typing import Callable

MASK = 0xFFFFFFFF
INPUT_WORDS = 8

Value = list[int]
Scope = dict[str, Value]


@dataclass(frozen=True)
class Type:
    name: str
    rows: int = 1
    columns: int = 1
    members: tuple["Type", ...] = ()
    is_array: bool = False

    @property
    def size(self) -> int:
        return sum(member.size for member in self.members) or self.rows * self.columns

    def declare(self, name: str) -> str:
        return f"{self.name} {name}[{len(self.members)}]" if self.is_array else f"{self.name} {name}"


def numeric(rows: int, columns: int) -> Type:
    return Type(f"uint{rows}x{columns}" if rows > 1 else f"uint{columns}" if columns > 1 else "uint", rows, columns)


UINT = numeric(1, 1)


@dataclass
class Expression:
    text: str
    evaluate: Callable[[Scope], Value]


@dataclass
class Place:
    """A variable or a part of one: the positions of its words in the variable `root`."""

    text: str
    type: Type
    root: str
    positions: Callable[[Scope], list[int]]

    def read(self, scope: Scope) -> Value:
        return [scope[self.root][position] for position in self.positions(scope)]

    def write(self, scope: Scope, positions: list[int], value: Value) -> None:
        for position, word in zip(positions, value, strict=True):
            scope[self.root][position] = word


@dataclass
class Statement:
    """`run` gives "break", "continue" or "return" if it leaves that way."""

    text: str
    run: Callable[[Scope], str | None]


@dataclass
class Function:
    name: str
    result: Type
    parameters: list[tuple[str, Place]]
    body: Statement


@dataclass
class Context:
    result: Type
    variables: list[Place] = field(default_factory=list)
    counters: list[Place] = field(default_factory=list)
    late: str = ""
    exits: tuple[str, ...] = ("return",)
    depth: int = 0


def signed(word: int) -> int:
    return word - (word >> 31 << 32)


# In each text, T is the operands' type, and I, F and L are its signed, float and 64-bit kin.
OPERATORS: list[tuple[str, Callable[[int, int], int]]] = [
    ("({a} + {b})", lambda a, b: a + b),
    ("({a} - {b})", lambda a, b: a - b),
    ("({a} * {b})", lambda a, b: a * b),
    ("({a} ^ ~{b})", lambda a, b: a ^ ~b),
    ("({a} & ({b} | 85u))", lambda a, b: a & (b | 85)),
    ("({a} << {b})", lambda a, b: a << b % 32),
    ("({a} >> {b})", lambda a, b: a >> b % 32),
    ("({a} / ({b} % 7u + 1u))", lambda a, b: a // (b % 7 + 1)),
    ("({a} % ({b} | 1u))", lambda a, b: a % (b | 1)),
    ("min({a}, {b})", min),
    ("({T})({a} < {b})", lambda a, b: a < b),
    ("({T})(({I}){a} >= ({I}){b})", lambda a, b: signed(a) >= signed(b)),
    ("({T})(({I}){a} >> ({I})({b} & 31u))", lambda a, b: signed(a) >> b % 32),
    ("({T})(({I}){a} / ({I})(({b} & 15u) + 2u))", lambda a, b: math.trunc(signed(a) / (b % 16 + 2))),
    ("({T})(({I}){a} % ({I})(({b} & 15u) + 2u))", lambda a, b: int(math.fmod(signed(a), b % 16 + 2))),
    ("({T})max(({I}){a}, ({I}){b})", lambda a, b: max(signed(a), signed(b))),
    ("({T})abs(({F})({a} & 255u) * 0.5 - ({F})({b} & 63u))", lambda a, b: int(abs(a % 256 / 2 - b % 64))),
    ("({T})((({L}){a} * ({L}){b}) >> 20u)", lambda a, b: a * b >> 20),
]


def whole(name: str, type: Type) -> Place:
    return Place(name, type, name, lambda _: list(range(type.size)))


def sequence(statements: list[Statement]) -> Statement:
    return Statement("".join(statement.text for statement in statements),
                     lambda scope: next(filter(None, (statement.run(scope) for statement in statements)), None))


def braced(statement: Statement) -> str:
    return "{\n" + "".join(f"  {line}\n" for line in statement.text.splitlines()) + "}"


class Program:
    def __init__(self, seed: int):
        self.random = random.Random(seed)
        self.names = 0
        self.types = [UINT, UINT, *(numeric(1, n) for n in (2, 3, 4)), numeric(2, 2), numeric(2, 3), numeric(3, 2)]
        self.text = "RWStructuredBuffer<uint> In : register(u0);\nRWStructuredBuffer<uint> Out : register(u1);\n"
        self.functions: list[Function] = []
        for _ in range(2):
            self.add_struct()
        self.statics = [whole("trace", UINT), *(whole(self.name("g"), self.storable()) for _ in range(2))]
        self.initial = {place.root: [self.word() for _ in range(place.type.size)] for place in self.statics}
        for place in self.statics:
            listed = ", ".join(f"{word}u" for word in self.initial[place.root])
            self.text += f"static {place.type.declare(place.root)} = {{{listed}}};\n"
        for _ in range(3):
            self.add_function([(self.random.choice(("in", "inout", "inout", "out")), self.storable())
                               for _ in range(self.random.randint(1, 3))], self.random.choice(self.types))
        self.add_function([("in", numeric(1, 4))] * (INPUT_WORDS // 4), UINT, length=8)
        words = [f"In[{INPUT_WORDS} * id + {index}]" for index in range(INPUT_WORDS)]
        arguments = ", ".join(f"uint4({', '.join(words[first:first + 4])})" for first in range(0, INPUT_WORDS, 4))
        self.text += (f"[numthreads(4, 1, 1)]\nvoid main(uint id : SV_DispatchThreadID) {{\n"
                      f"  Out[2 * id] = {self.functions[-1].name}({arguments});\n  Out[2 * id + 1] = trace;\n}}\n")

    def outputs(self, inputs: Value) -> Value:
        """The two words that one thread writes."""
        scope = {name: list(value) for name, value in self.initial.items()}
        arguments = [inputs[first:first + 4] for first in range(0, INPUT_WORDS, 4)]
        return self.invoke(self.functions[-1], arguments, scope)["return"] + scope["trace"]

    def invoke(self, function: Function, arguments: list[Value], caller: Scope) -> Scope:
        scope = {place.root: caller[place.root] for place in self.statics}
        scope.update((place.root, value) for (_, place), value in zip(function.parameters, arguments))
        function.body.run(scope)
        return scope

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def word(self) -> int:
        return self.random.choice((self.random.randrange(8), self.random.getrandbits(32), MASK, 1 << 31, 33))

    def storable(self) -> Type:
        element = self.random.choice(self.types)
        if element.size > 8 or self.random.random() < 0.7:
            return element
        return Type(element.name, members=(element,) * self.random.randint(2, 4), is_array=True)

    def add_struct(self) -> None:
        struct = Type(self.name("S"), members=tuple(self.storable() for _ in range(self.random.randint(1, 3))))
        fields = " ".join(f"{member.declare(f'm{number}')};" for number, member in enumerate(struct.members))
        self.text += f"struct {struct.name} {{ {fields} }};\n"
        self.types.append(struct)

    def add_function(self, parameters: list[tuple[str, Type]], result: Type, length: int = 3) -> None:
        places = [(mode, whole(self.name("p"), type)) for mode, type in parameters]
        context = Context(result, self.statics[1:] + [place for mode, place in places if mode != "out"])
        body = [self.assign(place, context, "=") for mode, place in places if mode == "out"]
        context.variables += [place for mode, place in places if mode == "out"]
        body += [self.statement(context) for _ in range(length)]
        body += [self.observe(place, context) for place in context.variables] + [self.leave("return", context)]
        function = Function(self.name("f"), result, places, sequence(body))
        declared = ", ".join(f"{mode} {place.type.declare(place.root)}" for mode, place in places)
        self.text += f"{result.name} {function.name}({declared}) {braced(function.body)}\n"
        self.functions.append(function)

    def index(self, count: int, context: Context, depth: int) -> Expression:
        if depth <= 0 or self.random.random() < 0.5:
            known = self.random.randrange(count)
            return Expression(str(known), lambda _: [known])
        value = self.expression(UINT, context, depth - 1)
        return Expression(f"{value.text} % {count}u", lambda scope: [value.evaluate(scope)[0] % count])

    def part(self, place: Place, context: Context, depth: int) -> Place:
        type = place.type

        def picked(suffix: str, part: Type, offsets: Callable[[Scope], list[int]]) -> Place:
            return Place(place.text + suffix, part, place.root,
                         lambda scope: [place.positions(scope)[offset] for offset in offsets(scope)])

        if type.members and not type.is_array:
            number = self.random.randrange(len(type.members))
            first = sum(member.size for member in type.members[:number])
            member = type.members[number]
            return picked(f".m{number}", member, lambda _: list(range(first, first + member.size)))
        if not type.members and self.random.random() < 0.5:
            chosen = self.random.sample(range(type.size), self.random.randint(1, min(type.size - 1, 4)))
            names = [f"_m{at // type.columns}{at % type.columns}" if type.rows > 1 else "xyzw"[at] for at in chosen]
            return picked("." + "".join(names), numeric(1, len(chosen)), lambda _: chosen)
        element = type.members[0] if type.members else numeric(1, type.columns) if type.rows > 1 else UINT
        # DXC cannot index a swizzle dynamically.
        is_swizzle = not type.members and place.text.rpartition(".")[2].strip("xyzw")[:2] in ("", "_m")
        index = self.index(type.size // element.size, context, 0 if is_swizzle else depth)
        return picked(f"[{index.text}]", element,
                      lambda scope: [index.evaluate(scope)[0] * element.size + at for at in range(element.size)])

    def place(self, variables: list[Place], context: Context, depth: int, wanted: Type | None = None) -> Place | None:
        for _ in range(4):
            place = self.random.choice(variables)
            while place.type not in (UINT, wanted) and (wanted or self.random.random() < 0.7):
                place = self.part(place, context, depth)
            if wanted in (None, place.type):
                return place
        return None

    def expression(self, type: Type, context: Context, depth: int = 3) -> Expression:
        if not type.members and depth > 0 and self.random.random() < 0.7:
            makers = [self.operation] * 4 + [self.choice, self.product, self.constructed]
            return self.random.choice(makers)(type, context, depth - 1)
        place = self.place(context.variables + context.counters, context, depth, type)
        if place and self.random.random() < 0.9:
            return Expression(place.text, place.read)
        if type == UINT:
            word = self.word()
            return Expression(f"{word}u", lambda _: [word])
        if not type.members:
            return self.constructed(type, context, 0)
        scalar = self.expression(UINT, context, depth - 1)
        name = f"{type.name}[{len(type.members)}]" if type.is_array else type.name
        return Expression(f"(({name}){scalar.text})", lambda scope: scalar.evaluate(scope) * type.size)

    def operation(self, type: Type, context: Context, depth: int) -> Expression:
        text, compute = self.random.choice(OPERATORS)
        a, b = self.expression(type, context, depth), self.expression(type, context, depth)
        kin = {letter: type.name.replace("uint", name)
               for letter, name in dict(T="uint", I="int", F="float", L="uint64_t").items()}
        return Expression(f"({text.format(a=a.text, b=b.text, **kin)})",
                          lambda scope: [compute(x, y) & MASK for x, y in zip(a.evaluate(scope), b.evaluate(scope))])

    def condition(self, context: Context, depth: int = 1) -> Expression:
        if depth > 0 and self.random.random() < 0.3:
            a, b = self.condition(context, depth - 1), self.condition(context, depth - 1)
            symbol, combine = self.random.choice((("&&", min), ("||", max)))
            return Expression(f"({a.text} {symbol} !{b.text})",
                              lambda scope: [combine(a.evaluate(scope)[0], 1 - b.evaluate(scope)[0])])
        value, bit = self.expression(UINT, context, depth), 1 << self.random.randrange(4)
        return Expression(f"(({value.text} & {bit}u) != 0u)", lambda scope: [int(value.evaluate(scope)[0] & bit != 0)])

    def choice(self, type: Type, context: Context, depth: int) -> Expression:
        test = self.condition(context, min(depth, 1))
        a, b = self.expression(type, context, depth), self.expression(type, context, depth)
        return Expression(f"({test.text} ? {a.text} : {b.text})",
                          lambda scope: (a if test.evaluate(scope)[0] else b).evaluate(scope))

    def product(self, type: Type, context: Context, depth: int) -> Expression:
        rows, columns, inner = type.rows, type.columns, self.random.randint(2, 3)
        a = self.expression(numeric(rows, inner), context, depth - 1)
        b = self.expression(numeric(columns, inner), context, depth - 1)

        def evaluate(scope: Scope) -> Value:
            left, right = a.evaluate(scope), b.evaluate(scope)
            return [sum(left[row * inner + at] * right[column * inner + at] for at in range(inner)) & MASK
                    for row in range(rows) for column in range(columns)]

        text = f"dot({a.text}, {b.text})" if type == UINT else f"mul({a.text}, transpose({b.text}))"
        return Expression(text, evaluate)

    def constructed(self, type: Type, context: Context, depth: int) -> Expression:
        parts, left = [], type.size
        while left:
            size = self.random.randint(1, min(left, 4, max(type.size - 1, 1)))
            parts.append(self.expression(numeric(1, size), context, depth - 1))
            left -= size
        return Expression(f"{type.name}({', '.join(part.text for part in parts)})",
                          lambda scope: [word for part in parts for word in part.evaluate(scope)])

    def statement(self, context: Context) -> Statement:
        makers: list[Callable[[Context], Statement]]
        makers = [self.declaration, self.assignment, self.assignment, self.observation]
        if self.functions:
            makers += [self.call]
        if context.depth < 3:
            makers += [self.branch, self.branch, self.loop, self.switch, self.late_variable]
        if context.late:
            makers += [self.late_assignment] * 4
        return self.random.choice(makers)(context)

    def block(self, outer: Context, exits: tuple[str, ...], may_leave: bool = False) -> Statement:
        context = replace(outer, variables=list(outer.variables), exits=exits, depth=outer.depth + 1)
        statements = [self.statement(context) for _ in range(self.random.randint(1, 2))]
        if may_leave and self.random.random() < (0.5 if len(exits) > 1 else 0.1):
            statements.append(self.leave(self.random.choice(exits), context))
        return sequence(statements)

    def leave(self, how: str, context: Context) -> Statement:
        if how != "return":
            return Statement(f"{how};\n", lambda _: how)
        value = self.expression(context.result, context)

        def run(scope: Scope) -> str:
            scope["return"] = value.evaluate(scope)
            return how

        return Statement(f"return {value.text};\n", run)

    def declare(self, type: Type, value: Expression, context: Context) -> Statement:
        name = self.name("v")
        context.variables.append(whole(name, type))
        return Statement(f"{type.declare(name)} = {value.text};\n",
                         lambda scope: scope.update({name: value.evaluate(scope)}))

    def declaration(self, context: Context, wanted: Type | None = None) -> Statement:
        type = wanted or self.storable()
        parts = [self.expression(member, context, 1) for member in type.members]
        listed = Expression("{" + ", ".join(part.text for part in parts) + "}",
                            lambda scope: [word for part in parts for word in part.evaluate(scope)])
        return self.declare(type, listed if parts else self.expression(type, context), context)

    def assign(self, place: Place, context: Context, symbol: str) -> Statement:
        value = self.expression(place.type, context)
        compute = {"=": lambda _, b: b, "+=": lambda a, b: (a + b) & MASK, "^=": lambda a, b: a ^ b}[symbol]
        return Statement(f"{place.text} {symbol} {value.text};\n", lambda scope: place.write(
            scope, place.positions(scope), list(map(compute, place.read(scope), value.evaluate(scope)))))

    def assignment(self, context: Context) -> Statement:
        place = self.place(context.variables, context, 2)
        assert place
        return self.assign(place, context, "=" if place.type.members else self.random.choice(("=", "+=", "^=")))

    def late_variable(self, context: Context) -> Statement:
        """A variable without an initial value, which is read only if a loop has given it one."""
        name = self.name("late")
        start = Statement(f"uint {name};\nbool {name}Set = false;\n", lambda scope: scope.update({name: []}))
        use = self.observe(whole(name, UINT), context)
        guarded = Statement(f"if ({name}Set) {braced(use)}\n", lambda scope: use.run(scope) if scope[name] else None)
        return sequence([start, self.loop(replace(context, late=name)), guarded])

    def late_assignment(self, context: Context) -> Statement:
        name, offer, test = context.late, self.declaration(context, UINT), self.condition(context)
        value = context.variables[-1]
        return sequence([offer, Statement(
            f"if {test.text} {{ {name} = {value.text}; {name}Set = true; }}\n",
            lambda scope: scope.update({name: value.read(scope)} if test.evaluate(scope)[0] else {}))])

    def observe(self, place: Place, context: Context) -> Statement:
        while place.type != UINT:
            place = self.part(place, context, 1)
        return Statement(f"trace = trace * 31u + {place.text};\n", lambda scope: self.statics[0].write(
            scope, [0], [(scope["trace"][0] * 31 + place.read(scope)[0]) & MASK]))

    def observation(self, context: Context) -> Statement:
        return self.observe(self.random.choice(context.variables), context)

    def call(self, context: Context) -> Statement:
        function = self.random.choice(self.functions)
        before: list[Statement] = []
        written: dict[int, Place] = {}
        arguments: list[Expression] = []
        for number, (mode, parameter) in enumerate(function.parameters):
            if mode == "in":
                arguments.append(self.expression(parameter.type, context, 1))
                continue
            # Written arguments are distinct locals with constant indices, so the order of copying back is no matter.
            taken = {place.root for place in self.statics + list(written.values())}
            free = [variable for variable in context.variables if variable.root not in taken]
            if not (place := self.place(free, context, 0, parameter.type) if free else None):
                before.append(self.declaration(context, parameter.type))
                place = context.variables[-1]
            written[number] = place
            arguments.append(Expression(place.text, place.read))

        def evaluate(scope: Scope) -> Value:
            callee = self.invoke(function, [argument.evaluate(scope) for argument in arguments], scope)
            for number, place in written.items():
                place.write(scope, place.positions(scope), callee[function.parameters[number][1].root])
            return callee["return"]

        text = f"{function.name}({', '.join(argument.text for argument in arguments)})"
        return sequence([*before, self.declare(function.result, Expression(text, evaluate), context)])

    def branch(self, context: Context) -> Statement:
        test = self.condition(context)
        then = self.block(context, context.exits, may_leave=True)
        otherwise = self.block(context, context.exits) if self.random.random() < 0.5 else sequence([])
        hint = self.random.choice(("", "", "[branch] "))
        return Statement(f"{hint}if {test.text} {braced(then)} else {braced(otherwise)}\n",
                         lambda scope: (then if test.evaluate(scope)[0] else otherwise).run(scope))

    def loop(self, context: Context) -> Statement:
        name = self.name("i")
        limit = self.index(4, context, 1)
        body = self.block(replace(context, counters=[*context.counters, whole(name, UINT)]),
                          ("return", "break", "continue"))
        hint = self.random.choice(("", "[loop] ", "[unroll] " if limit.text.isdigit() else ""))
        tests_first = self.random.random() < 0.7

        def run(scope: Scope) -> str | None:
            scope[name] = [0]
            while scope[name][0] < limit.evaluate(scope)[0] or (not tests_first and scope[name] == [0]):
                if (how := body.run(scope)) in ("break", "return"):
                    return how if how == "return" else None
                scope[name][0] += 1
            return None

        if tests_first:
            return Statement(f"{hint}for (uint {name} = 0; {name} < {limit.text}; ++{name}) {braced(body)}\n", run)
        return Statement(f"uint {name} = 0;\ndo {braced(body)} while (++{name} < {limit.text});\n", run)

    def switch(self, context: Context) -> Statement:
        value = self.expression(UINT, context, 1)
        labels = [f"case {number}" for number in self.random.sample(range(4), 2)] + ["default"]
        self.random.shuffle(labels)
        bodies = [sequence([self.block(context, (*context.exits, "break")),
                            *([self.leave("break", context)] if self.random.random() < 0.7 else [])]) for _ in labels]

        def run(scope: Scope) -> str | None:
            label = f"case {value.evaluate(scope)[0] % 4}"
            how = sequence(bodies[labels.index(label if label in labels else "default"):]).run(scope)
            return None if how == "break" else how

        cases = "".join(f"{label}: {braced(body)}\n" for label, body in zip(labels, bodies))
        return Statement(f"switch ({value.text} % 4u) {{\n{cases}}}\n", run)
