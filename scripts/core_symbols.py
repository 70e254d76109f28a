"""Keeps the system out of the core: `core_symbols.py FILE…` reads its ELF objects or archives with nm.

Together they may call only each other, pure C library functions and the codec libraries, and they may hold no
writable global or thread-local data. Give it a build without sanitisers or coverage.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ALLOWED = [
    # Memory, text, sorting and arithmetic. Of stdio.h, only formatting into memory.
    r"malloc|calloc|realloc|free|mem(chr|cmp|cpy|move|set)|bcmp|qsort|bsearch|v?snprintf",
    r"str(n?len|n?cmp|r?chr|c?spn|pbrk|str|cpy|tou?ll?)",
    r"is(alnum|alpha|cntrl|digit|graph|lower|punct|space|upper|xdigit)|tolower|__ctype_\w+_loc",
    r"l?l?abs|(ceil|floor|l?l?round|fabs|fmin|fmax|sqrt|hypot|pow|exp2|ldexp)f?",
    r"_?(set|long)jmp|__assert_fail",
    # What compilers add.
    r"_GLOBAL_OFFSET_TABLE_|__stack_chk_\w+|__popcount\w+|__(u?div|u?mod|mul)ti3|__aarch64_\w+",
    r"__(mem(cpy|move|set)|strcpy|v?snprintf|longjmp)_chk|__isoc23_strtou?ll?",
    r"_Unwind_Resume|_ZTISt9bad_alloc|__cxa_(begin|end)_catch|__gxx_personality_v0",  # astcenc may throw
    # Libraries that are given bytes, and give bytes back.
    r"(libdeflate|utf8proc|pcre2|XML|lua|luaL|jpeg|astcenc|ZSTD)_\w+|luaopen_(base|math|string|table|utf8)",
    r"(WebP|TIFF|_TIFF|avif|Jxl|D?Gif|cms)\w+",
    # Whoever links the core defines this; see src/base/host.h.
    r"system_cpu_level",
]
# The parts of those libraries that open files.
REFUSED = (
    r"luaL_(loadfilex|openlibs)|jpeg_stdio_\w+|TIFF(Fd)?OpenW?(Ext)?|(avif|cms)\w+File\w*|DGifOpenFile\w+"
)
# On Linux, large blocks are mapped in place of malloc's.
ALLOWED_IN = {"memory.c.o": r"mmap(64)?|munmap|madvise"}
# Constant tables of pointers are in .data.rel.ro, which the loader makes read-only.
WRITABLE_SECTION = r"\.(t?bss|tdata|data(?!\.rel\.ro))(\..*)?|\*COM\*"
UNWINDING_TABLE = "DW.ref."


class Symbol(NamedTuple):
    object: str
    name: str
    is_global: bool
    section: str


def read_symbols(files: list[str]) -> Iterator[Symbol]:
    command = ["nm", "--print-file-name", "--format=sysv", *files]
    for line in subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        columns = [column.strip() for column in line.split("|")]
        if len(columns) == 7:
            *_, holder, name = columns[0].split(":")
            yield Symbol(Path(holder).name, name, columns[2].isupper(), columns[6])


def may_use(symbol: Symbol) -> bool:
    patterns = [*ALLOWED, ALLOWED_IN.get(symbol.object, "")]
    is_listed = any(re.fullmatch(pattern, symbol.name) for pattern in patterns)
    return is_listed and not re.fullmatch(REFUSED, symbol.name)


def find_faults(symbols: list[Symbol]) -> Iterator[str]:
    defined = {symbol.name for symbol in symbols if symbol.is_global and symbol.section != "*UND*"}
    if not defined:
        yield "no code was found, so nothing was checked"
    for symbol in symbols:
        if symbol.section == "*UND*" and symbol.name not in defined and not may_use(symbol):
            yield f"{symbol.object} uses {symbol.name}; take it from the Host, or move the code to host/"
        elif re.fullmatch(WRITABLE_SECTION, symbol.section) and not symbol.name.startswith(UNWINDING_TABLE):
            yield f"{symbol.object} has the writable variable {symbol.name}; make it const, or pass it in"


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    faults = list(find_faults(list(read_symbols(sys.argv[1:]))))
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
