"""For .ci/wheel, which has Triton. It compiles for an AMD GPU without having one."""

import os

import triton
import triton.language as tl
import waitscope
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def product(a, b, out):
    tile = tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)[None, :]
    tl.store(out + tile, tl.dot(tl.load(a + tile), tl.load(b + tile)))


def test_a_kernel_that_triton_has_just_compiled():
    source = ASTSource(product, signature={"a": "*fp16", "b": "*fp16", "out": "*fp32"})
    kernel = triton.compile(source, target=GPUTarget("hip", "gfx942", 64))
    for code in [kernel, kernel.asm["hsaco"], os.environ["TRITON_CACHE_DIR"]]:
        report = waitscope.check(code)
        assert (report.passed, report.lds) == (True, [("product", "race-free")])
    assert "required" in {it.verdict for it in waitscope.explain(kernel)}
    broken = kernel.asm["amdgcn"].replace("s_barrier", "s_nop 0")
    assert waitscope.check(broken).lds == [("product", "race")]
