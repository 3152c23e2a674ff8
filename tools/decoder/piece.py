"""Learns one piece of an instruction's text, such as an operand, as a function of some bits.

One field of those, such as a register's number, is tried with every value, or if it is wide is
taken for a plain number with exceptions. The other bits only choose among a few such functions.
"""

import random
import struct
from collections.abc import Callable, Iterable

from graph import INVALID, Graph, all_values, scatter, singles, spell, templates

# What stands where a literal would, and what shows in the text that it was read.
LITERAL, SIGN_OF_LITERAL = 0x1357_9BDF_9ABC_DEF1, "def1"
# Values of a source that tell one kind of operand from another, and for a literal likewise.
TELLING = [0, 1, 2, 5, 33, 64, 65, 102, 104, 106, 107, 108, 112, 123, 124, 125, 126, 127, 128, 193]
TELLING += [230, 235, 240, 242, 248, 251, 253, 254, 255, 256, 257, 384, 505, 509, 511]
TELLING_LITERALS = (1, 0x3C00, 0x3F80, 0x3F80_0000, 0x3FF0_0000)
MOST_EXCEPTIONS = 160

# For each word, the instruction's size and the piece's text; `None` where it is another.
Answers = list[tuple[int, str] | None]


def inline_constants(width: int) -> set[int]:
    """A literal with one of these values may be written in another way."""
    found = {it % (1 << bits) for it in range(-17, 66) for bits in (16, 32, 64)}
    for real in (0.5, 1.0, 2.0, 4.0, -0.5, -1.0, -2.0, -4.0, 0.15915494309189532):
        half, single, double = (int.from_bytes(struct.pack(f">{it}", real)) for it in "efd")
        found |= {half, single, single >> 16, double, double >> 32}
    return {it for it in found | {0x3FC45F306DC9C882} if it >> width == 0}


def probes(word: int, field: int, size: int) -> list[int]:
    if field.bit_count() > 9:
        values = [*TELLING, -1, -16, -1000, 0x5555_5555, 0x1234_5678, 0x80E4, *TELLING_LITERALS]
        return [word & ~field | scatter(it, field) for it in values]
    found = list(dict.fromkeys(word & ~field | scatter(it, field) for it in TELLING))
    with_literal = (word & ~field | scatter(255, field)) & (1 << 8 * size) - 1
    literals = TELLING_LITERALS if field.bit_count() >= 8 else ()
    return found + [with_literal | it << 8 * size for it in literals]


class PieceLearner:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        # By how they answer the probes, since most operands are like many others.
        self.known: dict[object, int] = {}
        self.ask: Callable[[Iterable[int]], Answers] = lambda _: []
        # Of the format, and so where a literal begins.
        self.size = 0

    def learn(self, word: int, field: int, choosers: int, trusts_memory: bool) -> int:
        few = [scatter(it, field) for it in (5, 242, 258, 0)]
        flipped = [word & ~field ^ bit | it for bit in singles(choosers) for it in few[:2]]
        sign = (
            field,
            choosers,
            word & choosers,
            *self.ask(probes(word, field, self.size) + flipped),
        )
        if choosers == 0:
            return self.of_field(word, field, trusts_memory)
        if sign not in self.known or not trusts_memory:
            choices = [word & ~choosers | it for it in all_values(choosers)]
            answers = iter(self.ask(it & ~field | value for it in choices for value in few))
            alike: dict[object, int] = {}
            cases = {}
            for choice in choices:
                if (kind := tuple(next(answers) for _ in few)) not in alike:
                    alike[kind] = self.of_field(choice, field, trusts_memory)
                cases[choice] = alike[kind]
            self.known[sign] = self.graph.pick(choosers, cases)
        return self.known[sign]

    def of_field(self, word: int, field: int, trusts_memory: bool = True) -> int:
        answers = self.ask(probes(word, field, self.size))
        sign = (field, self.size, *answers)
        if sign not in self.known or not (trusts_memory or field.bit_count() > 9):
            is_wide = field.bit_count() > 9
            self.known[sign] = self.of_wide(word, field) if is_wide else self.of_all(word, field)
        return self.known[sign]

    def of_all(self, word: int, field: int) -> int:
        words = [word & ~field | it for it in all_values(field)]
        answers = dict(zip(words, self.ask(words), strict=True))
        cases, texts = dict.fromkeys(words, INVALID), {}
        for each, answer in answers.items():
            if (
                answer
                and SIGN_OF_LITERAL in answer[1]
                and answer[0] > self.size
                and field >> 8 * self.size == 0
            ):
                literal = (1 << 8 * answer[0]) - (1 << 8 * self.size)
                cases[each] = self.graph.row(answer[0], [self.of_field(each, literal)])
            elif answer:
                texts[each] = answer[1]
        cases |= {each: self.graph.add(it) for each, it in templates(texts, field).items()}
        return self.graph.table(field, cases)

    def of_wide(self, word: int, field: int, is_split: bool = False) -> int:
        word, width, dice = word & ~field, field.bit_count(), random.Random(field)
        samples = [word | dice.getrandbits(192) & field for _ in range(12)]
        answers = dict(zip(samples, self.ask(samples), strict=True))
        if len(set(answers.values())) == 1 and width > 16:
            # It is a register's number in a wider field.
            low = sum(singles(field)[:8])
            return self.graph.pick(
                field & ~low, {0: self.of_field(word, low)}, self.constant(answers[samples[0]])
            )
        if width == 64 and not is_split:
            # One that would fit in 32 bits says that it has 64.
            low = sum(singles(field)[:32])
            rest = self.of_wide(word, field, is_split=True)
            return self.graph.pick(field & ~low, {0: self.of_wide(word, low)}, rest)
        words = [*samples, *(samples[0] ^ bit for bit in singles(field))]
        texts = {each: it[1] for each, it in zip(words, self.ask(words), strict=True) if it}
        rules = set(templates(texts, field).values())
        if len(rules) == 1 and len(texts) == len(set(words)):
            rule, special = rules.pop(), inline_constants(width) | set(range(1024 * (width <= 16)))
            words = [word | scatter(it, field) for it in sorted(special)]
            odd = {
                each: answer
                for each, answer in zip(words, self.ask(words), strict=True)
                if not answer or answer[1] != spell(rule, each)
            }
            if len(odd) <= MOST_EXCEPTIONS or width > 16:
                own = templates({each: it[1] for each, it in odd.items() if it}, field)
                cases = {each: self.graph.add(own.get(each)) for each in odd}
                return self.graph.pick(field, cases, self.graph.add(rule))
        if width <= 16:
            return self.of_all(word, field)
        low = sum(
            singles(field)[
                : 16
                if SIGN_OF_LITERAL in str(self.ask([word | field & LITERAL << 8 * self.size]))
                else 8
            ]
        )
        return self.of_field(word, low)

    def constant(self, answer: tuple[int, str] | None) -> int:
        return self.graph.text(answer[1]) if answer else INVALID
