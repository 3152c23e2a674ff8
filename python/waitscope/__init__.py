"""Wait states, hazards and LDS races of AMD GPU kernels.

Each function takes a path, the code as text or bytes, or a kernel that Triton has compiled, and
runs the `waitscope` program on it.
"""

from ._program import Code, Error, Options
from ._reports import Explanation, Finding, Report, check, explain
from ._viewer import Page, debug, page

__all__ = [
    "Code",
    "Error",
    "Explanation",
    "Finding",
    "Options",
    "Page",
    "Report",
    "check",
    "debug",
    "explain",
    "page",
]
