"""Where each format has its opcode, from the manuals' chapters on microcode. The rest is learnt."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from operator import or_

from graph import all_values
from piece import LITERAL


def bits(low: int, high: int) -> int:
    return (2 << high) - (1 << low)


@dataclass(frozen=True)
class Format:
    # Without a literal.
    size: int
    mask: int
    value: int
    opcode: int
    # Some opcodes are valid only with some of these bits set.
    fills: tuple[int, ...] = ()
    # Whether all that follows the mnemonic is one constant.
    is_whole: bool = False


def led_by(prefix: str, size: int, opcode: int, *fills: int) -> Format:
    low = 32 - len(prefix)
    return Format(size, bits(low, 31), int(prefix, 2) << low, opcode, fills)


SDWA, DPP, DPP8, DPP8_FI = 0xF9, 0xFA, 0xE9, 0xEA


def extended(plain: Format, source: int, by: int) -> Format:
    """A first source of this value says that another word follows."""
    low = 8 * plain.size
    whole_words = (6 << low + 8, 6 << low + 16, 6 << low + 24)
    shift_and_share = (0x111 << low + 8, 0x150 << low + 8)
    fills = {SDWA: whole_words, DPP: shift_and_share}.get(by, ())
    own = tuple(fill for fill in plain.fills if not fill & 0x1FF << source)
    mask, value = plain.mask | 0x1FF << source, plain.value | by << source
    return replace(plain, size=plain.size + 4, mask=mask, value=value, fills=own + fills)


def formats(generation: int) -> list[Format]:
    """Of two that match a word, the first counts."""
    scalar = [
        led_by("101111101", 4, bits(8, 15)),
        led_by("101111110", 4, bits(16, 22)),
        replace(led_by("101111111", 4, bits(16, 22)), is_whole=True),
        led_by("1011", 4, bits(23, 27)),
        led_by("10", 4, bits(23, 29)),
    ]
    short = [
        led_by("0111111", 4, bits(9, 16), 1 << 8),
        led_by("0111110", 4, bits(17, 24), 1 << 8),
        led_by("0", 4, bits(25, 30), 1 << 8),
    ]
    vgprs = (1 << 40, 1 << 49, 1 << 58)
    selects = (1 << 14, 3 << 59)
    if generation <= 7:
        return [*scalar, *short, led_by("110100", 8, bits(17, 25), *vgprs), *others(generation)]
    if generation <= 9:
        long = [led_by("110100", 8, bits(16, 25), *vgprs, *selects)]
    else:
        long = [
            led_by("110101", 8, bits(16, 25), *vgprs, 0x7E),
            led_by("11001100", 8, bits(16, 23), *vgprs, *selects),
        ]
    extensions = [SDWA] * (generation <= 10) + [DPP] + [DPP8, DPP8_FI] * (generation >= 10)
    with_more = [extended(it, 0, by) for it in short for by in extensions]
    if generation >= 11:
        with_more += [extended(it, 32, by) for it in long for by in extensions]
    # VOP2 takes in the other two, whatever their sources.
    with_more.sort(key=lambda it: -it.mask.bit_count())
    return [*scalar, *with_more, *scaled(generation), *short, *long, *others(generation)]


def seeds(generation: int) -> Iterator[tuple[Format, list[int]]]:
    """For each opcode of each format, words of which one is valid if the opcode is."""
    all_formats = formats(generation)
    for index, format in enumerate(all_formats):
        counts = range(len(format.fills) + 1)
        fills = [reduce(or_, it, 0) for count in counts for it in combinations(format.fills, count)]
        for opcode in all_values(format.opcode):
            word = format.value | opcode | LITERAL << 8 * format.size
            if not any(word & it.mask == it.value for it in all_formats[:index]):
                yield format, [word | fill for fill in fills]


def scaled(generation: int) -> list[Format]:
    """A matrix instruction that the load of its scales comes before."""
    loads = {9: [0xD3AC], 12: [0xCC35, 0xCC3A]}.get(generation, [])
    second = 0xD380 if generation == 9 else 0xCC00
    mask, fills = bits(16, 31) | bits(88, 95), (1 << 104 | 1 << 113, 1 << 122, 1 << 78 | 3 << 123)
    unused = (1 << 58, 1 << 40 | 1 << 49, 1 << 75)
    return [
        Format(16, mask, load << 16 | second >> 8 << 88, bits(80, 87), fills + unused)
        for load in loads
    ]


def others(generation: int) -> list[Format]:
    no_base = (0x7F << 48, 0x7D << 48, 0x7C << 48)
    channels = (1 << 8, 2 << 8, 12 << 8)
    if generation <= 7:
        return [
            led_by("11000", 4, bits(22, 26), 1 << 8),
            led_by("110010", 4, bits(16, 17)),
            led_by("110110", 8, bits(18, 25), 1 << 17),
            led_by("110111", 8, bits(18, 24), 1 << 16),
            led_by("111000", 8, bits(18, 24), 1 << 16, 1 << 14),
            led_by("111010", 8, bits(16, 18)),
            led_by("111100", 8, bits(18, 24), *channels, 1 << 12),
            led_by("111110", 8, 0),
        ]
    if generation <= 9:
        return [
            led_by("110000", 8, bits(18, 25), 1 << 17),
            led_by("110001", 8, 0),
            led_by("110101", 4, bits(16, 17)),
            led_by("110110", 8, bits(17, 24), 1 << 16),
            led_by("110111", 8, bits(18, 24) | bits(14, 15), 0x7F << 48, 1 << 13, 1 << 16),
            led_by("111000", 8, bits(18, 24), 1 << 16, 1 << 14),
            led_by("111010", 8, bits(15, 18)),
            led_by("111100", 8, bits(18, 24), *channels, 1 << 12),
        ]
    both = [
        led_by("110110", 8, bits(18, 25), 1 << 17),
        led_by("111110", 8, 0),
    ]
    if generation == 10:
        return both + [
            led_by("111101", 8, bits(18, 25), 0x7D << 57),
            led_by("110010", 4, bits(16, 17)),
            led_by("110111", 8, bits(18, 24) | bits(14, 15), *no_base, 1 << 13, 1 << 16),
            led_by("111000", 8, bits(18, 25), 1 << 16, 1 << 14),
            led_by("111010", 8, bits(16, 18) | 1 << 53),
            led_by("111100", 8, bits(18, 24) | 1, *channels, 1 << 12 | 1 << 15, 1 << 62, 6),
        ]
    both += [
        led_by("110010", 8, bits(17, 25), 1 << 8 | 1 << 40),
        led_by("11001101", 8, bits(16, 22), 1 << 40 | 1 << 49 | 1 << 58),
        led_by("11001110", 4, bits(20, 21)),
    ]
    if generation == 11:
        return both + [
            led_by("111101", 8, bits(18, 25), 0x7C << 57),
            led_by("110111", 8, bits(16, 24), 0x7C << 48, 1 << 55, 1 << 14),
            led_by("111000", 8, bits(18, 25), 1 << 14),
            led_by("111010", 8, bits(15, 18)),
            led_by("111100", 8, bits(18, 25), *channels, 1 << 7 | 1 << 15, 1 << 16),
        ]
    channels = (1 << 22, 2 << 22, 12 << 22)
    return both + [
        led_by("11001111", 12, bits(12, 23), 1 << 8, 1 << 40),
        led_by("111101", 8, bits(13, 20), 0x7C << 57),
        led_by("110001", 12, bits(14, 21), 1 << 55, 1 << 52, 0x7C),
        led_by("110100", 12, bits(14, 21), *channels, 1 << 4, 1 | 0x7C << 56, 0x7C7C << 80),
        led_by("111001", 12, bits(14, 21), *channels),
        led_by("111011", 12, bits(14, 21) | bits(24, 25), 0x7C, 1 << 49, 1 << 52),
    ]
