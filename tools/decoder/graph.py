"""The decoder's tables: a graph of nodes, in which equal nodes are one.

src/isa/decoder/mod.rs describes the nodes and how they are written.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

NUMBER = re.compile(r"(-?0x[1-9a-f][0-9a-f]*|0x0|(?<![\d\"pi])(?:-?[1-9]\d*|0(?!\d)))")


class Number(NamedTuple):
    is_hex: bool
    constant: int
    # Runs of bits as their lowest, their width and the weight of the lowest.
    terms: tuple[tuple[int, int, int], ...]

    def of(self, word: int) -> int:
        total = self.constant
        for low, width, weight in self.terms:
            total += (word >> low & (1 << width) - 1) * weight
        return total


class Text(NamedTuple):
    parts: tuple[str | Number, ...]


class Pick(NamedTuple):
    mask: int
    # From each of these values on, that child.
    starts: tuple[int, ...]
    children: tuple[int, ...]


class Row(NamedTuple):
    size: int
    children: tuple[int, ...]


Node = Text | Pick | Row | None
INVALID = 0


@cache
def runs(mask: int) -> tuple[tuple[int, int], ...]:
    """The lowest bit and the width of each."""
    return tuple((it.start(), len(it[0])) for it in re.finditer("1+", f"{mask:b}"[::-1]))


@cache
def singles(mask: int) -> tuple[int, ...]:
    return tuple(1 << bit for bit in range(mask.bit_length()) if mask >> bit & 1)


def gather(word: int, mask: int) -> int:
    value = place = 0
    for low, width in runs(mask):
        value |= (word >> low & (1 << width) - 1) << place
        place += width
    return value


def scatter(value: int, mask: int) -> int:
    word = 0
    for low, width in runs(mask):
        word |= (value & (1 << width) - 1) << low
        value >>= width
    return word


def all_values(mask: int) -> Iterator[int]:
    """Scattered, in ascending order."""
    value = 0
    while True:
        yield value
        if not (value := (value - mask) & mask):
            return


def spell(text: Text, word: int) -> str:
    return "".join(
        it if isinstance(it, str) else f"{it.of(word):#x}" if it.is_hex else str(it.of(word))
        for it in text.parts
    )


def linear(skeleton: list[str], numbers: dict[int, list[int]], mask: int) -> Text | None:
    """The text in which each number is a weighted sum of the bits, if that gives all of these."""
    first = next(iter(numbers))
    weights = {}
    for bit in singles(mask):
        low = next((it for it in numbers if not it & bit and it | bit in numbers), None)
        if low is not None:
            weights[bit] = [b - a for a, b in zip(numbers[low], numbers[low | bit], strict=True)]
    parts: list[str | Number] = [skeleton[0]]
    for index, written in enumerate(skeleton[1::2]):
        terms: list[tuple[int, int, int]] = []
        for bit, weight in ((bit, it[index]) for bit, it in weights.items() if it[index]):
            if terms and (bit, weight) == (1 << sum(terms[-1][:2]), terms[-1][2] << terms[-1][1]):
                terms[-1] = (terms[-1][0], terms[-1][1] + 1, terms[-1][2])
            else:
                terms.append((bit.bit_length() - 1, 1, weight))
        number = Number("x" in written, 0, tuple(terms))
        number = number._replace(constant=numbers[first][index] - number.of(first))
        if any(number.of(word) != own[index] for word, own in numbers.items()):
            return None
        after = skeleton[2 * index + 2]
        if terms:
            parts += [number, after]
        else:
            parts[-1] = f"{parts[-1]}{written}{after}"
    return Text(tuple(it for it in parts if it != ""))


def templates(texts: dict[int, str], mask: int) -> dict[int, Text]:
    """For each word a text that gives its own, and that as many others share as can."""
    groups: dict[tuple[str, ...], dict[int, list[str]]] = defaultdict(dict)
    for word, text in texts.items():
        split = NUMBER.split(text)
        kinds = ["x" if "x" in it else "d" for it in split[1::2]]
        groups[(*split[::2], *kinds)][word] = split
    found, due = {}, list(groups.values())
    while due:
        group = due.pop()
        numbers = {word: [int(it, 0) for it in split[1::2]] for word, split in group.items()}
        if template := linear(next(iter(group.values())), numbers, mask):
            found.update(dict.fromkeys(group, template))
        else:
            top = 1 << (min(group) ^ max(group)).bit_length() - 1
            due += [{w: it for w, it in group.items() if w & top == half} for half in (0, top)]
    return found


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Node] = [None]
        self.numbers: dict[tuple[type, Node], int] = {}

    def add(self, node: Node) -> int:
        if node is None:
            return INVALID
        if (number := self.numbers.setdefault((type(node), node), len(self.nodes))) == len(
            self.nodes
        ):
            self.nodes.append(node)
        return number

    def text(self, text: str) -> int:
        return self.add(Text((text,) if text else ()))

    def row(self, size: int, children: Iterable[int]) -> int:
        return self.add(Row(size, tuple(it for it in children if self.nodes[it] != ((),))))

    def pick(self, mask: int, cases: dict[int, int], default: int = INVALID) -> int:
        """The cases go by whole words, of which only the bits of the mask count."""
        values = {gather(word, mask): child for word, child in cases.items()}
        edges = {0, *values, *(it + 1 for it in values)} - {1 << mask.bit_count()}
        starts: list[int] = []
        children: list[int] = []
        for start in sorted(edges):
            if children[-1:] != [child := values.get(start, default)]:
                starts.append(start)
                children.append(child)
        return children[0] if len(children) == 1 else self.add(Pick(mask, (*starts,), (*children,)))

    def table(self, mask: int, cases: dict[int, int]) -> int:
        """With a case for every value. A large one goes by a few bits at a time, to share parts."""
        if mask.bit_count() <= 9:
            return self.pick(mask, cases)
        low = sum(singles(mask)[:4])
        rows: dict[int, dict[int, int]] = defaultdict(dict)
        for word, child in cases.items():
            rows[word & mask & ~low][word] = child
        rest = {word: self.pick(low, row) for word, row in rows.items()}
        return (
            self.table(mask & ~low, rest) if mask.bit_count() > 12 else self.pick(mask & ~low, rest)
        )

    def decode(self, number: int, word: int) -> tuple[int, str] | None:
        node = self.nodes[number]
        while isinstance(node, Pick):
            node = self.nodes[node.children[bisect_right(node.starts, gather(word, node.mask)) - 1]]
        if not isinstance(node, Row):
            return None if node is None else (0, spell(node, word))
        size, text = node.size, ""
        for child in node.children:
            if (part := self.decode(child, word)) is None:
                return None
            size, text = max(size, part[0]), text + part[1]
        return size, text

    def copy(self, other: "Graph", root: int) -> int:
        """Takes in what can be reached from a node of another graph."""

        @cache
        def taken(number: int) -> int:
            node = other.nodes[number]
            if isinstance(node, Pick | Row):
                node = node._replace(children=tuple(map(taken, node.children)))
            return self.add(node)

        return taken(root)

    def lines(self) -> Iterator[str]:
        def hole(number: Number) -> str:
            terms = "".join(f" {low}:{width}:{weight}" for low, width, weight in number.terms)
            return f"<{'dx'[number.is_hex]}{number.constant}{terms}>"

        for node in self.nodes:
            match node:
                case Text(parts):
                    yield "t" + "".join(it if isinstance(it, str) else hole(it) for it in parts)
                case Pick(mask, starts, children):
                    cases = (f"{a}:{b}" for a, b in zip(starts, children, strict=True))
                    yield " ".join(["p" + ",".join(f"{a}:{b}" for a, b in runs(mask)), *cases])
                case Row(size, children):
                    yield " ".join([f"r{size}", *map(str, children)])
                case None:
                    yield "-"
