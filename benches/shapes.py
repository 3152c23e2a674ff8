"""Assembly of any size, in the shapes that are hardest on a dataflow analysis. It has no waits."""

import random
from collections.abc import Callable, Iterator

Lines = Iterator[str]

# The instructions of one `work`.
GROUP = 10


def work(at: int) -> Lines:
    """Loads that stay in flight for a while, their uses, and a hazard on most targets."""
    yield f"global_load_dword v{8 + at % 32}, v[0:1], off"
    yield f"ds_read_b32 v{48 + at % 8}, v2"
    yield f"v_add_f32 v3, v3, v{8 + (at + 20) % 32}"
    yield f"v_mul_f32 v4, v4, v{48 + (at + 4) % 8}"
    yield f"v_readfirstlane_b32 s{8 + 2 * (at % 8)}, v3"
    yield f"global_store_dword v6, v4, s[{8 + 2 * (at % 8)}:{9 + 2 * (at % 8)}]"
    yield "s_add_u32 s4, s4, 1"
    yield "v_add_f32 v5, s4, v4"
    yield "v_max_f32 v7, v5, v3"
    yield "s_cmp_lt_u32 s4, s5"


def block(groups: int) -> Lines:
    for at in range(groups):
        yield from work(at)
    yield "s_endpgm"


def loops(groups: int) -> Lines:
    for at in range(groups):
        yield f".LBB0_{at}:"
        yield from work(at)
        yield f"s_cbranch_scc1 .LBB0_{at}"
    yield "s_endpgm"


def nest(groups: int) -> Lines:
    depth = groups // 2
    for at in range(depth):
        yield f".LBB0_{at}:"
        yield from work(at)
    for at in reversed(range(depth)):
        yield from work(depth - at)
        yield f"s_cbranch_scc1 .LBB0_{at}"
    yield "s_endpgm"


def switch(groups: int) -> Lines:
    for at in range(groups):
        yield f"s_cmp_eq_u32 s6, {at}"
        yield f"s_cbranch_scc1 .LBB0_{at}"
    for at in range(groups):
        yield f".LBB0_{at}:"
        yield from work(at)
        yield "s_branch .LBB1_0"
    yield ".LBB1_0:"
    yield from block(32)


def guarded(groups: int) -> Lines:
    """A loop of bounds-checked loads: any of them, and any use with its wait, may be skipped."""
    yield ".LBB1_0:"
    for at in range(groups):
        for part, access in enumerate(
            (
                f"global_load_dword v{8 + at % 32}, v[0:1], off",
                f"v_add_f32 v3, v3, v{8 + (at + 20) % 32}",
            )
        ):
            yield f"s_cmp_lt_u32 s{4 + part}, {at}"
            yield f"s_cbranch_scc1 .LBB0_{2 * at + part}"
            yield access
            yield f".LBB0_{2 * at + part}:"
            yield f"s_add_u32 s{4 + part}, s{4 + part}, 1"
            yield "v_max_f32 v7, v5, v3"
    yield "s_cbranch_scc1 .LBB1_0"
    yield "s_endpgm"


def masked(groups: int) -> Lines:
    """The same with lane masks, as a compiler writes it for a wave of 64."""
    yield ".LBB1_0:"
    for at in range(groups):
        yield f"v_cmp_gt_u32 vcc, {at}, v2"
        yield "s_and_saveexec_b64 s[8:9], vcc"
        yield f"s_cbranch_execz .LBB0_{at}"
        yield f"global_load_dword v{8 + at % 32}, v[0:1], off"
        yield f"v_add_f32 v3, v3, v{8 + (at + 20) % 32}"
        yield f".LBB0_{at}:"
        yield "s_or_b64 exec, exec, s[8:9]"
        yield from ["v_max_f32 v7, v5, v3"] * 4
    yield "s_cbranch_scc1 .LBB1_0"
    yield "s_endpgm"


def dispatch(groups: int) -> Lines:
    """A switch in a loop, as in an interpreter: any case may follow any other."""
    yield ".LBB1_0:"
    for at in range(groups):
        yield f"s_cmp_eq_u32 s6, {at}"
        yield f"s_cbranch_scc1 .LBB0_{at}"
    yield "s_endpgm"
    for at in range(groups):
        yield f".LBB0_{at}:"
        yield from work(at)
        yield "s_branch .LBB1_0"


def tangle(groups: int) -> Lines:
    """Irreducible: each block may jump to any one other."""
    targets = random.Random(0)
    for at in range(groups):
        yield f".LBB0_{at}:"
        yield from work(at)
        yield f"s_cbranch_scc1 .LBB0_{targets.randrange(groups)}"
    yield "s_endpgm"


def ladder(groups: int) -> Lines:
    """Irreducible: entered at either end, and each block leads to both of its neighbours."""
    yield f"s_cbranch_scc1 .LBB0_{groups - 1}"
    for at in range(groups):
        yield f".LBB0_{at}:"
        yield from work(at)
        yield f"s_cbranch_scc1 .LBB0_{max(at - 1, 0)}"
    yield "s_endpgm"


def functions(groups: int) -> Lines:
    for at in range(groups // 4):
        yield f".type f{at},@function"
        yield f"f{at}:"
        for part in range(4):
            yield from work(4 * part)
        yield "s_endpgm"


SHAPES: dict[str, Callable[[int], Lines]] = {
    shape.__name__: shape
    for shape in (block, loops, nest, switch, guarded, masked, dispatch, tangle, ladder, functions)
}


def assembly(shape: str, instructions: int, target: str) -> str:
    lines = SHAPES[shape](instructions // GROUP)
    return "\n".join([f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"', *lines, ""])
