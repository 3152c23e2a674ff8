"""Learns one opcode by flipping its bits: which must be as they are, and which make each piece."""

import random
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from operator import or_

from formats import Format
from graph import Graph, all_values, runs, scatter, singles
from oracle import Key, Oracle, Parts, parts
from piece import TELLING, Answers, PieceLearner, probes

TRIALS, MOST_ROUNDS, MOST_CHOOSERS = 80, 8, 11
# The null register by generation, zero, and a source that is no register.
RARE = (124, 125, 128, 235)


class Form:
    """The words that share a mnemonic and a number of operands with the first of `bases`."""

    def __init__(self, oracle: Oracle, format: Format, bases: list[int], fixed: int, line: str):
        self.oracle, self.format, self.base = oracle, format, bases[0]
        self.first = parts(line, format.is_whole)
        self.free = (1 << 8 * self.first.size) - 1 & ~fixed
        self.bases = bases
        # The bits that have been seen with both values, and those that change each piece.
        self.variable = 0
        self.supports: dict[Key, int] = defaultdict(int)
        self.texts: dict[Key, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.order: set[tuple[str, str]] = set()

    def read(self, words: Iterable[int]) -> list[Parts | None]:
        found = (parts(it, self.format.is_whole) if it else None for it in self.oracle.ask(words))
        return [it if it and it.size >= self.format.size else None for it in found]

    def ask(self, words: Iterable[int]) -> list[Parts | None]:
        """`None` also for what is another form."""
        size, shape = self.first.size, self.first.shape
        return [
            it if it and it.size >= size and it.shape == shape else None for it in self.read(words)
        ]

    def dividing_bit(self) -> int:
        """One that changes the size, the mnemonic or the number of operands; 0 if none does."""
        for base, own in zip(self.bases, self.ask(self.bases), strict=True):
            is_other = not own or own.size != self.first.size
            if is_other and (bits := singles((base ^ self.base) & self.free)):
                return bits[0]
        for base in self.bases[:4]:
            bits = singles(self.free)
            for bit, other in zip(bits, self.read(base ^ it for it in bits), strict=True):
                if other and (other.size, other.shape) != (self.first.size, self.first.shape):
                    return bit
        return 0

    def flip_around(self, word: int) -> None:
        bits = singles(self.free)
        own, *flipped = self.ask([word, *(word ^ it for it in bits)])
        assert own
        self.variable |= (word ^ self.base) & self.free
        self.note(own)
        for bit, other in zip(bits, flipped, strict=True):
            if other and other.size == own.size:
                self.variable |= bit
                self.note(other)
                for key in {key for key, _ in own.pieces().items() ^ other.pieces().items()}:
                    self.supports[key] |= bit
                    self.texts[key][bit].add(other.piece(key))

    def note(self, seen: Parts) -> None:
        self.order.update(pairwise(key for key in seen.layout.places if isinstance(key, str)))
        for key in seen.layout.places:
            self.supports[key] |= 0

    def field_of(self, key: Key) -> int:
        """The bits that give a piece its number, and do not just choose how it is written."""
        support = self.supports[key]
        if self.format.is_whole or (
            support.bit_count() > 9 and self.format.size == 4 and support >> 16 == 0
        ):
            return 0xFFFF if support.bit_count() > 6 or support > 0xFF else support
        if support.bit_count() <= 7:
            return support

        def variety(run: int) -> tuple[bool, int]:
            texts = {text for bit in singles(run) for text in self.texts[key][bit]}
            return run.bit_count() > 12, len(texts)

        return max(((1 << width) - 1 << low for low, width in runs(support)), key=variety)

    def idle(self) -> int:
        """The bits that are free, and seem to change no piece."""
        return self.variable & ~reduce(or_, self.supports.values(), 0)

    def look_beyond_fields(self) -> None:
        """A bit that seems fixed or idle may count once its neighbours name something rare."""
        for field in {self.field_of(key) for key in self.supports}:
            if 3 <= field.bit_count() <= 8 and len(runs(field)) == 1:
                longer = {(field >> below | field | field << 1) for below in range(3)}
                fixed, idle = self.free & ~self.variable, self.idle()
                spans = [it & (field | fixed | idle) for it in longer]
                words = [self.base & ~span | scatter(it, span) for span in spans for it in RARE]
                words = [it for it in dict.fromkeys(words) if (it ^ self.base) & ~field]
                plain = self.ask(it & ~idle | self.base & idle for it in words)
                for word, answer, other in zip(words, self.ask(words), plain, strict=True):
                    if answer and not other:
                        for key in [key for key, it in self.supports.items() if it & field]:
                            self.supports[key] |= (word ^ self.base) & idle
                    if answer and (word ^ self.base) & ~self.variable:
                        self.flip_around(word)

    def trials(self, dice: random.Random) -> list[int]:
        """Each changes a few pieces, and some of the bits that seem to change none."""
        words, idle = [], self.idle()
        fields = [
            (self.field_of(key), support) for key, support in self.supports.items() if support
        ]
        for _ in range(TRIALS):
            word = dice.choice(self.bases) ^ dice.getrandbits(160) & idle * dice.randrange(2)
            for field, support in fields:
                if dice.random() < 0.5:
                    value = dice.choice(
                        [dice.getrandbits(64), dice.choice(TELLING), dice.randrange(122, 128)]
                    )
                    # A tuple that ends beyond the last VGPR makes LLVM give up on other pieces.
                    value &= ~32 if field.bit_count() == 8 and field >> 32 else -1
                    word ^= dice.getrandbits(160) & support * dice.randrange(2)
                    word = word & ~field | scatter(value, field)
            words.append(word)
        # A modifier's name may depend on another.
        for pair in combinations(sorted(it for it in self.supports if isinstance(it, str)), 2):
            both = [self.supports[key] for key in pair]
            if all(2 <= it.bit_count() <= 3 for it in both):
                words += [self.base ^ it for it in all_values(both[0] | both[1])]
        return words

    def learn(self, learner: PieceLearner) -> tuple[int, list[int]]:
        """The node for all but the mnemonic, and words on which a form that shares it agrees."""
        graph, dice = learner.graph, random.Random(1)
        nodes: dict[Key, int] = {}
        learnt_with: dict[Key, int] = {}
        for index, base in enumerate(self.bases):
            if index < 4 or (base ^ self.base) & self.free & ~self.variable:
                self.flip_around(base)
        self.look_beyond_fields()
        doubted: set[Key] = set()
        for _ in range(MOST_ROUNDS):
            for key, support in list(self.supports.items()):
                if learnt_with.get(key) != support or key in doubted:
                    nodes[key] = self.learn_piece(
                        learner, key, key not in doubted or learnt_with.get(key) != support
                    )
                    learnt_with[key] = support
            words, was_doubted = self.trials(dice), doubted
            doubted = set()
            for word, truth in zip(words, self.ask(words), strict=True):
                if truth and (wrong := self.wrong_pieces(graph, nodes, word, truth) - doubted):
                    self.flip_around(word)
                    for key in wrong:
                        if self.supports[key] == learnt_with.get(key) and key in was_doubted:
                            self.widen(key, word, truth)
                    doubted |= wrong
            if not doubted:
                break
        names = TopologicalSorter(
            {
                key: sorted(a for a, b in self.order if b == key)
                for key in sorted(it for it in nodes if isinstance(it, str))
            }
        )
        keys = [*sorted(it for it in nodes if not isinstance(it, str)), *names.static_order()]
        node = graph.row(self.first.size, (nodes[key] for key in keys if key in nodes))
        fixed = self.free & ~self.variable
        for start in range(0, 160, 32):
            if part := fixed & 0xFFFF_FFFF << start:
                node = graph.pick(part, {self.base: node})
        witnesses = [
            it for key in nodes for it in probes(self.base, self.field_of(key), self.format.size)
        ]
        return node, list(dict.fromkeys(witnesses))

    def wrong_pieces(
        self, graph: Graph, nodes: dict[Key, int], word: int, truth: Parts
    ) -> set[Key]:
        self.note(truth)
        ours = {key: graph.decode(node, word) for key, node in nodes.items()}
        return {
            key
            for key in {*ours, *truth.layout.places}
            if not (own := ours.get(key)) or own[1] != truth.piece(key)
        }

    def widen(self, key: Key, word: int, truth: Parts) -> None:
        """Where no single flip shows it, goes back to the base bit by bit to see it change."""
        bits = singles((word ^ self.base) & self.free & ~self.supports[key])
        steps = [word ^ sum(bits[: count + 1]) for count in range(len(bits))]
        answers = self.ask(steps)
        text = truth.piece(key)
        changed = [
            bit for bit, it in zip(bits, answers, strict=True) if it and it.piece(key) != text
        ]
        refused = [bit for bit, it in zip(bits, answers, strict=True) if not it]
        self.supports[key] |= next(iter(changed + refused), 0)

    def learn_piece(self, learner: PieceLearner, key: Key, trusts_memory: bool) -> int:
        def ask(words: Iterable[int]) -> Answers:
            return [it and (it.size, it.piece(key)) for it in self.ask(words)]

        field = self.field_of(key)
        choosers = sum(singles(self.supports[key] & ~field)[:MOST_CHOOSERS])
        learner.ask, learner.size = ask, self.format.size
        return learner.learn(self.base, field, choosers, trusts_memory)
