"""The C and the Python of each page compile and run. The C gets a tiny curve where one will do."""

import os
import re
import sys

from manual.pages import PLAIN_PAGES, blocks, over
from support.bundles import STRICT, run
from support.tools import need

WITH_C = [page for page in PLAIN_PAGES if blocks(page, "c")]
WITH_PYTHON = [page for page in PLAIN_PAGES if blocks(page, "python") and page.name != "python.md"]
"""That one is run by tests/binding."""

# A fragment may use these names without declaring them, and need not use what it declares.
FRAME = """
#include "k.h"
enum { n = 2 };
k_g1 p[n];
k_g2 q[n];
k_gt values[n];

int main(void)
{
    for (int i = 0; i < n; i++) {
        k_g1_generator(&p[i]);
        k_g2_generator(&q[i]);
    }
    {
FRAGMENT
    }
    return 0;
}
"""


@over(WITH_C)
def test_the_c_runs(page, bundles, tmp_path):
    for code in blocks(page, "c"):
        flags = [*STRICT, "-pthread"]
        if "main(" not in code:
            code, flags = FRAME.replace("FRAGMENT", code), [*flags, "-Wno-unused-variable"]
        prefix = re.search(r'#include "(\w+)\.h"', code)[1]
        field = "bls12-381" if re.search("_zcash|_evm", code) else "2^47"
        build = bundles.build(field, {"isa": "portable", "prefix": prefix})
        source, program = tmp_path / "example.c", tmp_path / "example"
        source.write_text(code)
        run(
            need("cc"), "-std=c99", *flags, "-I", build.folder, source, build.library, "-o", program
        )
        run(program, cwd=tmp_path)


@over(WITH_PYTHON)
def test_the_python_runs(page, tmp_path):
    need("cc"), need("make")
    environment = os.environ | {"ETAGEN_CACHE": str(tmp_path / "cache"), "CFLAGS": "-O0"}
    run(sys.executable, "-c", "\n".join(blocks(page, "python")), cwd=tmp_path, env=environment)


def test_the_blocks_are_found():
    """Or else the tests above would have no cases."""
    assert "README.md" in {page.name for page in WITH_PYTHON}
    assert {"c-interface.md", "security.md"} <= {page.name for page in WITH_C}
