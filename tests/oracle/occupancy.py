#!/usr/bin/env python3
"""Holds `waitscope occupancy` against llc-22 for workgroup ranges, LDS sizes and requests.

llc's figure is the achievable maximum, cut to the maximum of the request if it honours that.
"""

import itertools
import json
import re
import subprocess
import sys

TARGETS = ("gfx700", "gfx900", "gfx90a", "gfx950", "gfx1030", "gfx1100 -mattr=+cumode", "gfx1250")
LDS = (0, 2500, 16384, 30000)
WORKGROUPS = ("1,1024", "128,128", "1,448", "192,640", "256,64")
# llc enforces a maximum by reserving VGPRs, and in wave32 it cannot reserve enough for one below 5.
REQUESTS = ("", "2", "2,8", "5,6", "3,2", "1,40")
CASES = list(itertools.product(LDS, WORKGROUPS, REQUESTS))


def kernel(number: int, lds: int, workgroup: str, request: str) -> str:
    attributes = f'"amdgpu-flat-work-group-size"="{workgroup}"'
    attributes += f' "amdgpu-waves-per-eu"="{request}"' * bool(request)
    attributes += ' "amdgpu-no-implicitarg-ptr"' * (number % 2)
    features = '"target-features"="FEATURES"'
    return (
        f"@lds{number} = addrspace(3) global [{lds} x i8] poison\n" * bool(lds)
        + f"define amdgpu_kernel void @k{number}(i64 %a, i8 %b) {attributes} {features} {{\n"
        + f"  store volatile i8 %b, ptr addrspace(3) @lds{number}\n" * bool(lds)
        + "  ret void\n}\n"
    )


def run(text: str, *command: str) -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def main() -> int:
    program, wrong = sys.argv[1], 0
    for target in TARGETS:
        processor, _, features = target.partition(" -mattr=")
        module = "".join(kernel(number, *case) for number, case in enumerate(CASES))
        module = module.replace("FEATURES", features)
        llc = ("llc-22", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={processor}")
        assembly = run(module, *llc)
        waves = map(int, re.findall(r"; Occupancy: (\d+)", assembly))
        sizes = map(int, re.findall(r"\.amdhsa_kernarg_size (\d+)", assembly))
        mir = run(module, *llc, "-stop-before=si-insert-waitcnts")
        report = run(mir, program, "occupancy", "-", "--format=json", f"--target={processor}")
        kernels = json.loads(report)["kernels"]
        for case, ours, *theirs in zip(CASES, kernels, waves, sizes, strict=True):
            most = min(ours["waves_per_simd"]["max"], ours["waves_per_eu"]["max"])
            if (found := [most, ours["kernel_arguments"]["total"]]) != theirs:
                print(f"{target} {case}: waves and argument bytes {found}, llc has {theirs}")
                wrong += 1
    total = len(TARGETS) * len(CASES)
    print(f"occupancy agrees with llc in {total - wrong} of {total} kernels")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
