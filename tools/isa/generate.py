#!/usr/bin/env python3
"""Writes assets/isa/ from LLVM 22 and 23. Needs g++, Debian's llvm-22-dev and clang-23."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import llvm
import newer
import processors
import syntax
from facts import Facts, Meanings, facts_of

ASSETS = Path(__file__).parents[2] / "assets" / "isa"
HEADER = "// Generated from LLVM 22 and 23 by tools/isa/generate.py; edit that, not this file.\n"

# Machine opcodes that the compiler puts into MIR, for want of a pseudo.
SELECTED_DIRECTLY = ("IMAGE_", "V_DUAL_", "V_MOV_B32_dpp8")

# The subtarget features that some rule depends on, as named by `Feature` in src/isa/target.rs.
FEATURES = """
    auto-waitcnt-before-barrier back-off-barrier cumode d16-write-vgpr32 flat-global-insts
    gfx10-3-insts gfx1250-insts gfx125x-lowest-rate-wmma gfx13-insts gfx90a-insts gfx940-insts
    gfx950-insts image-insts lds-branch-vmem-war-hazard
    mai-insts nsa-to-vmem-bug point-sample-accel precise-memory requires-initial-unclause-vmem
    required-export-priority scalar-stores setreg-vgpr-msb-fixup smem-to-vector-write-hazard tgsplit
    valu-trans-use-hazard vcmpx-exec-war-hazard vcmpx-permlane-hazard vmem-to-scalar-write-hazard
    vmem-write-vgpr-in-order vop3px2-increments-va-vdst-twice vscnt wait-xcnt xnack xnack-support
""".split()

# Generic targets to which LLVM gives less than one of their members needs, and that member.
STRICTEST_MEMBERS = {"gfx9-4-generic": "gfx950", "gfx11-generic": "gfx1150"}

# The processors that run each generic target's code.
MEMBERS = {
    "gfx9-generic": r"gfx90[02469c]",
    "gfx9-4-generic": r"gfx9[45]\d",
    "gfx10-1-generic": r"gfx101\d",
    "gfx10-3-generic": r"gfx103\d",
    "gfx11-generic": r"gfx11[05]\d",
    "gfx11-7-generic": r"gfx117\d",
    "gfx12-generic": r"gfx120\d",
    "gfx12-5-generic": r"gfx125\d",
    "gfx13-generic": r"gfx131\d",
}

# Steppings of gfx942 that LLVM has dropped, and their numbers in an ELF header.
RETIRED = {"gfx940": 0x40, "gfx941": 0x4B}


def listed(items: Iterable[object]) -> str:
    return "[" + ", ".join(map(str, items)) + "]"


def words(items: Iterable[str]) -> str:
    text = textwrap.fill(" ".join(items), 96, break_on_hyphens=False, subsequent_indent="    ")
    return f'"{text}"'


def pairs(items: Iterable[tuple[int, int]]) -> str:
    return words(f"{first}:{second}" for first, second in items)


def canonical(opcode: str) -> str:
    """Image opcodes come in every data width, which changes none of their facts."""
    return re.sub(r"_V\d(?=_V\d)", "", opcode) if opcode.startswith("IMAGE_") else opcode


def architecture(processor: str) -> str:
    """What stands for it in a triple from LLVM 23 on, such as `amdgpu9.0a`."""
    if processor.endswith("-generic"):
        return "amdgpu" + ".".join(processor[3:].split("-")[:-1])
    return f"amdgpu{processor[3:-2]}.{processor[-2:]}"


def with_later_processors(dump: llvm.Dump) -> llvm.Dump:
    known = list(newer.processors(dump))
    gfx942 = next(each for each in known if each.processor == "gfx942")
    retired = [replace(gfx942, processor=name, canonical=name) for name in RETIRED]
    return replace(
        dump,
        processors=sorted(known + retired, key=lambda each: each.processor),
        features=sorted({*dump.features, *newer.names_in_help()[1]}),
    )


def targets_table(dump: llvm.Dump, old: set[str]) -> str:
    def camel(feature: str) -> str:
        return "".join(word.capitalize() for word in feature.split("-"))

    rows = []
    for each in dump.processors:
        if each.canonical not in ("", each.processor):
            continue
        aliases = [
            f'"{other.processor}"'
            for other in dump.processors
            if other.canonical == each.processor != other.processor
        ]
        if each.canonical and each.processor not in RETIRED:
            aliases.append(f'"{architecture(each.processor)}"')
        files = {wave: f"(size: {n}, granule: {step})" for wave, (n, step) in each.vgprs.items()}
        features = listed(camel(name) for name in each.features if name in FEATURES)
        unit, cu_mode = (f"(simds: {n}, lds: {lds}, barriers: {b})" for n, lds, b in each.units)
        fewest = {waves: sgprs for sgprs, waves in reversed(list(enumerate(each.sgpr_waves)))}
        steps = listed(f"({n}, {waves})" for waves, n in fewest.items() if waves < each.max_waves)
        member = STRICTEST_MEMBERS.get(each.processor)
        strictest = f', strictest_member: Some("{member}")' if member else ""
        generics = (it for it, members in MEMBERS.items() if re.fullmatch(members, each.processor))
        generic = "".join(f', generic: Some("{it}")' for it in generics)
        unknown = ", is_unknown_to_llvm22: true" * (each.processor not in old)
        rows.append(
            f'    (name: "{each.processor}", aliases: {listed(aliases)}, '
            f"generation: Gfx{each.major}, max_waves: {each.max_waves},\n"
            f"     vgprs_wave32: {files['32']}, vgprs_wave64: {files['64']},\n"
            f"     unit: {unit}, unit_in_cu_mode: {cu_mode},\n"
            f"     sgpr_steps: {steps},\n"
            f"     features: {features}{strictest}{generic}{unknown}),\n"
        )
    names = "".join(f'    "{name}": {camel(name)},\n' for name in FEATURES)
    others = words(name for name in dump.features if name not in FEATURES)
    return (
        f"(\n  processors: [\n{''.join(rows)}  ],\n  features: {{\n{names}  }},\n"
        f"  other_features: {others},\n)\n"
    )


def opcodes_table(facts: dict[str, Facts]) -> str:
    names: dict[Facts, list[str]] = defaultdict(list)
    for name, shared in facts.items():
        names[shared].append(name)
    rows = []
    for shared, members in sorted(names.items(), key=lambda row: row[1]):
        operands = zip(shared.roles, shared.types, strict=True)
        fields = {
            "traits": shared.traits and words(shared.traits),
            "results": shared.results,
            "operands": shared.roles and words(":".join(filter(None, each)) for each in operands),
            "implied": shared.implied and words(shared.implied),
            "ties": shared.ties and pairs(shared.ties),
            "banks": shared.banks and pairs(shared.banks),
            "reads": shared.reads and words(shared.reads),
            "writes": shared.writes and words(shared.writes),
            "passes": shared.passes and listed(shared.passes),
            "wait": shared.wait and f"Some({shared.wait})",
        }
        stated = "".join(f"{field}: {value}, " for field, value in fields.items() if value)
        rows.append(f"  ({stated}names:\n   {words(members)}),\n")
    return f"[\n{''.join(rows)}]\n"


def distinct_forms(all_forms: Iterable[syntax.Form], facts: dict[str, Facts]) -> list[syntax.Form]:
    """One form for each way of writing a mnemonic that makes a difference to its facts or size."""
    forms = sorted(all_forms, key=lambda form: (len(form.opcode), form.opcode))
    # DPP8 opcodes have no pseudo and so no reliable facts; their DPP16 twins stand in for them.
    twinned = {(form.mnemonic, form.encoding) for form in forms if "dpp8" not in form.opcode}
    alike: dict[object, list[syntax.Form]] = defaultdict(list)
    for form in forms:
        if "dpp8" not in form.opcode or (form.mnemonic, form.encoding) not in twinned:
            # Assembly states the implied fields as flags, so any of the twins will do.
            shared = replace(facts[form.opcode], implied=())
            key = form.mnemonic, form.encoding, form.size, form.positions, shared
            alike[key].append(form)
    return [
        replace(
            first,
            generations=tuple(
                sorted({generation for form in (first, *rest) for generation in form.generations})
            ),
        )
        for first, *rest in alike.values()
    ]


def mnemonics_table(forms: list[syntax.Form]) -> str:
    spellings = defaultdict(list)
    for form in forms:
        key = form.encoding, form.size, form.generations, form.positions, form.packed
        spellings[key].append(f"{form.mnemonic}:{canonical(form.opcode)}")
    rows = [
        f"  (encoding: {encoding}, bytes: {size}, {'packed: true, ' * packed}"
        f"generations: {words(f'Gfx{generation}' for generation in generations)},\n"
        f"   positions: {words(':'.join(map(str, (kind, *at))) for kind, at in positions)}, "
        f"spellings:\n   {words(sorted(members))}),\n"
        for (encoding, size, generations, positions, packed), members in sorted(spellings.items())
    ]
    return f"[\n{''.join(rows)}]\n"


def repertoires(names: list[str], old: set[str], mnemonics: set[str]) -> dict[str, set[str]]:
    """LLVM 23 may have given a processor of LLVM 22 more of them."""
    found = {}
    for name in (it for it in names if "generic" not in it):
        chip, listed = "gfx942" if name in RETIRED else name, sorted(mnemonics)
        assemblers = [processors.llvm22] * (chip in old) + [processors.llvm23]
        found[name] = {it for each in assemblers for it in processors.accepted(each, chip, listed)}
    # The compiler writes this one for gfx13, although the assembler refuses it there.
    found["gfx1310"].add("s_wait_bvhcnt")
    return found


def processors_table(names: list[str], chips: dict[str, set[str]], forms: list[syntax.Form]) -> str:
    def number(name: str) -> int:
        return RETIRED.get(name) or processors.machine_number(processors.llvm23, name)

    machines = "".join(f'    {number(name):#x}: "{name}",\n' for name in names)
    groups = defaultdict(list)
    for mnemonic in sorted({form.mnemonic for form in forms}):
        groups[tuple(name for name in chips if mnemonic in chips[name])].append(mnemonic)
    rows = "".join(
        f"    (processors:\n   {words(having)},\n    mnemonics:\n   {words(members)}),\n"
        for having, members in sorted(groups.items())
        if having
    )
    return f"(\n  machines: {{\n{machines}  }},\n  repertoires: [\n{rows}  ],\n)\n"


def later_forms(
    spelt: Iterable[tuple[str, str]],
    opcodes: dict[str, llvm.Opcode],
    relatives: newer.Relatives,
    forms: list[syntax.Form],
) -> Iterator[syntax.Form]:
    """A new mnemonic is written like its relative's. Adds an opcode for each to `opcodes`."""
    by_machine_opcode = {form.machine: form for form in forms}
    for name, mnemonic in spelt:
        if form := by_machine_opcode.get(relatives.of(name) or ""):
            # Another name for an old operation keeps that one's opcode.
            own = form.opcode if name.startswith(f"{form.opcode}_gfx") else name
            opcodes[own] = replace(opcodes[form.opcode], opcode=own)
            yield replace(form, mnemonic=mnemonic, opcode=own, generations=(12,))
        else:
            print(f"no form of {name}")


def main() -> None:
    dump = llvm.dump()
    old_chips = {each.processor for each in dump.processors}
    meanings, relatives = Meanings(dump.opcodes), newer.Relatives(dump.opcodes)
    forms = list(syntax.forms(dump.opcodes, meanings))
    old_mnemonics = {form.mnemonic for form in forms}
    suggested = [it for it in newer.spellings(dump.opcodes) if it[1] not in old_mnemonics]
    later = newer.opcodes(dump.opcodes, relatives, SELECTED_DIRECTLY)
    dump = with_later_processors(dump)
    names = sorted({each.canonical for each in dump.processors} - {""})
    chips = repertoires(names, old_chips, old_mnemonics | {it for _, it in suggested})
    taken = [it for it in suggested if any(it[1] in own for own in chips.values())]
    dump.opcodes.update((each.opcode, each) for each in later)
    forms += later_forms(taken, dump.opcodes, relatives, forms)
    facts = {name: facts_of(opcode, meanings) for name, opcode in dump.opcodes.items()}
    forms = distinct_forms(forms, facts)
    # Any other machine opcode is reached through its mnemonic, which names a pseudo.
    spelt = {form.opcode for form in forms}
    named: dict[str, Facts] = {}
    for name, opcode in dump.opcodes.items():
        if opcode.pseudo or name in spelt or name.startswith(SELECTED_DIRECTLY):
            if named.setdefault(canonical(name), facts[name]) != facts[name]:
                raise SystemExit(f"{name} differs from the other widths of {canonical(name)}")
    for name, table in {
        "targets": targets_table(dump, old_chips),
        "opcodes": opcodes_table(named),
        "mnemonics": mnemonics_table(forms),
        "processors": processors_table(names, chips, forms),
    }.items():
        (ASSETS / f"{name}.ron").write_text(HEADER + table)


if __name__ == "__main__":
    main()
