"""Updates each catalogue from the source, compiles it, and lists what is left to do."""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.table import seated
from tools.words import catalogues

_MOST_LISTED = 20


async def _english():
    with TemporaryDirectory() as folder:
        async with seated(Path(folder) / "games.db") as table:
            return catalogues.template(table.env.bot.tree)


def main(codes):
    if unknown := set(codes) - set(catalogues.codes()):
        sys.exit(f"There is no bot/i18n/{min(unknown)}.po. An empty one begins a language.")
    english, faulty = asyncio.run(_english()), False
    for code in codes or catalogues.codes():
        catalogues.update(code, english)
        catalogue = catalogues.read(code)
        (catalogues.FOLDER / f"{code}.mo").write_bytes(catalogues.compiled(catalogue))
        left, faults = catalogues.unfinished(catalogue), catalogues.faults(catalogue)
        print(f"{code}: {len(catalogue)} entries, {len(left)} to translate, {len(faults)} faults")
        for line in (*faults, *left[:_MOST_LISTED]):
            print(f"  {line}")
        faulty |= bool(faults)
    sys.exit(faulty)


main(sys.argv[1:])
