#!/usr/bin/env python3
"""Holds `waitscope disassemble` against LLVM 22's tools, on random words of every generation.

Usage: tests/oracle/decoder.py PROGRAM [WORDS [SEED]]

A word is an instruction for certain if llvm-objdump's text assembles to it again, and then the two
texts must be equal. For gfx6 and gfx7, which LLVM cannot disassemble, it is our text that must
assemble to the word, apart from bits that it may leave clear.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

EARLY = ("gfx600", "gfx700")
LATER = ("gfx803", "gfx810", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950")
LATER += ("gfx1010", "gfx1013", "gfx1030", "gfx1100", "gfx1150", "gfx1200", "gfx1250")
STRIDE = 24
# The sources that say that another word follows: a literal, SDWA, DPP and DPP8.
EXTENSIONS = (0xFF, 0xF9, 0xFA, 0xE9)


def random_word(dice):
    """Most have a format with a long prefix, and many have few bits set."""
    word = dice.getrandbits(8 * STRIDE)
    opcode = word & 0xFFFF_0000 | dice.choice((0, 0x7E, 0xB0, 0xC0, 0xC0, 0xC0, 0xD0)) << 24
    for _ in range(dice.randrange(4)):
        word &= dice.getrandbits(8 * STRIDE)
    if dice.random() < 0.2:
        place = dice.choice((0, 32))
        word = word & ~(0x1FF << place) | dice.choice(EXTENSIONS) << place
    return (word & ~0xFFFF_0000 | opcode).to_bytes(STRIDE, "little")


def assembler(target, *flags, text):
    command = ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True)


def encodings(target, texts):
    """For each text its bytes, or nothing if the assembler refuses it."""
    source = "".join(f"line{at}: {text}\n" for at, text in enumerate(texts))
    printed = assembler(target, "-show-encoding", text=source).stdout
    found = dict(re.findall(r"^line(\d+):\s+.*; encoding: \[([0-9a-fx,]*)\]", printed, re.M))
    return [bytes.fromhex(re.sub("0x|,", "", found.get(str(at), ""))) for at in range(len(texts))]


def first_lines(listing):
    """By the number of its word. A branch shows its distance, since no label is a plain one."""
    found = re.findall(r">:\n\t([a-z].*?)\s*// ([0-9A-F]+):", listing)
    return {int(address, 16) // STRIDE: text for text, address in found}


def objdump(path, count, *flags):
    """It crashes on some words, and is started again behind each."""
    texts, start = {}, 0
    while start < count:
        command = ["llvm-objdump-22", "-dz", *flags, f"--start-address={STRIDE * start}", path]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        texts |= first_lines(done.stdout)
        last = re.findall(r"<w(\d+)>:\n", done.stdout)[-1:]
        start = count if done.returncode == 0 else max([start, *map(int, last)]) + 1
    return texts


def outcomes(program, target, words, path):
    source = "".join(
        f".type w{at},@function\nw{at}: .byte {','.join(map(str, word))}\n"
        for at, word in enumerate(words)
    )
    assembler(target, "-filetype=obj", "-o", path, text=source).check_returncode()
    ours = first_lines(subprocess.check_output([program, "disassemble", path], text=True))
    texts = ours if target in EARLY else objdump(path, len(words))
    texts = {at: text for at, text in texts.items() if "/*" not in text and ";" not in text}
    # We change to this spelling for a function that has a high half anywhere.
    halves = objdump(path, len(words), "--mattr=+real-true16") if "gfx12" in target else {}
    for (at, text), code in zip(texts.items(), encodings(target, [*texts.values()]), strict=True):
        word = words[at][: len(code)]
        if not code:
            yield "refused", None
        elif code == word:
            is_equal = ours.get(at, "") in (text, halves.get(at))
            yield ("equal", None) if is_equal else ("wrong", (text, ours.get(at)))
        elif target in EARLY and is_misread(text, code, word):
            yield "wrong", (word.hex(), text, code.hex())
        else:
            yield "with stray bits", None


def is_misread(text, code, word):
    """These have bits that the assembler sets whatever their text says."""
    has_fixed_bits = text.startswith(("exp ", "v_readlane", "v_nop", "v_clrexcp", "ds_"))
    return not has_fixed_bits and any(a & ~b for a, b in zip(code, word, strict=True))


def main():
    program, count, seed = (*sys.argv[1:], *("3000", "1")[len(sys.argv) - 2 :])
    is_wrong = False
    with tempfile.TemporaryDirectory() as folder:
        for target in EARLY + LATER:
            dice = random.Random(f"{seed} {target}")
            words = [random_word(dice) for _ in range(int(count))]
            found = list(outcomes(program, target, words, Path(folder) / "words.o"))
            counts = Counter(kind for kind, _ in found)
            print(f"{target}:", ", ".join(f"{number} {kind}" for kind, number in counts.items()))
            for _, detail in [it for it in found if it[1]][:12]:
                print("   ", *detail, sep=" | ")
            is_wrong |= counts["wrong"] > 0 or counts["equal"] < len(words) // 50
    sys.exit(is_wrong)


main()
