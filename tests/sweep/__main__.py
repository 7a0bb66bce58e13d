"""The command behind `make sweep`. Bundles that fail stay in build/sweep."""

import itertools
import random
import sys

import click

from support.bundles import CHECKOUT
from sweep.cases import draw
from sweep.run import sweep


@click.command()
@click.option("--count", type=click.IntRange(1), default=100, help="How many bundles to build.")
@click.option("--seed", type=int, default=random.randrange(10**6), help="Default: a new one.")
@click.option("--first", type=click.IntRange(0), default=0, help="The case to begin with.")
@click.option("--build/--no-build", default=True, help="Without it, bundles are only proved.")
def main(count, seed, first, build):
    """Generate, prove, build and test random requests."""
    click.echo(f"To repeat case N: make sweep SEED={seed} FIRST=N COUNT=1")
    cases = ((number, draw(seed, number)) for number in itertools.count(first))
    tally = sweep(cases, count, CHECKOUT / "build" / "sweep" / str(seed), click.echo, builds=build)
    click.echo(f"Seed {seed}: " + ", ".join(f"{n} {outcome}" for outcome, n in tally.items()))
    sys.exit(1 if tally["failed"] else 0)


main(prog_name="make sweep")
