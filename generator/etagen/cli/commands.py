"""The commands. Each imports the generator only when it runs."""

import atexit
import gc
import re
import sys
from typing import Any

import click
from click.shell_completion import CompletionItem

import etagen
from etagen.cli import completion, integration, listing, measurements, messages
from etagen.cli.options import force_option, json_option, output_option, request_options
from etagen.cli.progress_bar import progress_bar
from etagen.cli.streams import guarded_streams

_INTERRUPTED = 130
_EVERY_COUNT = "all"
_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}

_EXAMPLES = """\b
Examples:
  etagen --field 2^1223 --isa avx2 --mode vertical
  etagen --field bls12-381 --isa avx2+adx --emit nasm
  etagen --field 2^163 --isa x86-64 --only field --amalgamate -o vendor/b163
  etagen --field 2^128 --poly 'x^128+x^127+x^126+x^121+1' --prefix polyval
  etagen --field 2^283 --formulas ladder.py
  etagen info --field 2^3041
  etagen regenerate vendor/b163 --field 2^283
  etagen bench --field 2^1223 --isa sse2,avx2 --mul comb,bitslice
"""


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Takes `etagen --field ...` for `etagen generate --field ...`, and reports refusals."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        with guarded_streams():
            return super().main(*args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own_options = (*ctx.help_option_names, "--version")
        if args and args[0].startswith("-") and args[0] not in own_options:
            args = ["generate", *args]
        elif args and re.search(r"\d", args[0]) and not ctx.resilient_parsing:
            raise _Refusal("A field is no command: put --field before it")
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.commands["generate"].format_options(ctx, formatter)
        self.format_commands(ctx, formatter)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        offers = super().shell_complete(ctx, incomplete)
        offers += self.commands["generate"].shell_complete(
            click.Context(self.commands["generate"], parent=ctx), incomplete
        )
        return list({offer.value: offer for offer in offers}.values())

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except etagen.EtagenError as error:
            raise _Refusal(str(error)) from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(_INTERRUPTED)


@click.group("etagen", cls=_Commands, context_settings=_SETTINGS, epilog=_EXAMPLES)
@click.version_option(package_name="etagen")
def main() -> None:
    """Generate finite-field and pairing code in C, specialised to a field and a processor."""
    # Millions of small objects live until the end, and scanning them took a fifth of the time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)


main.add_command(integration.cmake_module)
main.add_command(integration.completion_script)


@main.command(short_help="Write a bundle. This is the default command.")
@request_options()
@output_option
@force_option
def generate(**options: Any) -> None:
    """Write a bundle. This is the default command."""
    with progress_bar() as progress:
        bundle = etagen.generate(progress=progress, **options)
    messages.show_bundle(bundle)


@main.command("list", short_help="Show the fields, curves and targets.")
@json_option
def list_catalogue(as_json: bool) -> None:
    """Show the fields, curves and targets, and which combinations exist."""
    show = messages.show_json if as_json else listing.show_catalogue
    show(etagen.catalogue())


@main.command(short_help="Show the choices, their reasons and the operation counts.")
@request_options()
@json_option
def info(as_json: bool, **options: Any) -> None:
    """Show what would be chosen and why, and the operation counts."""
    with progress_bar() as progress:
        report = etagen.info(progress=progress, **options)
    show = messages.show_json if as_json else messages.show_report
    show(report)


@main.command(short_help="Write a bundle again from DIR/etagen.json.")
@click.argument("folder", metavar="DIR", shell_complete=completion.paths("dir"))
@request_options(stored=True)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a file would change.")
@force_option
def regenerate(folder: str, check: bool, force: bool, **options: Any) -> None:
    """Write a bundle again from DIR/etagen.json.

    The options given replace the folder's, and the rest stay as they were asked. The value auto
    leaves any option to etagen again.
    """
    if not check:
        with progress_bar() as progress:
            bundle = etagen.regenerate(folder, force=force, progress=progress, **options)
        messages.show_bundle(bundle)
        return
    with progress_bar() as progress:
        differences = etagen.check(folder, progress=progress, **options)
    click.echo("\n".join(differences) or "The bundle is up to date.")
    sys.exit(1 if differences else 0)


@main.command(short_help="Prove the kernels of the bundle in DIR.")
@click.argument("folder", metavar="DIR", shell_complete=completion.paths("dir"))
@click.option(
    "--formulas",
    metavar="FILE",
    help="The file that the bundle was made with. It is run.",
    shell_complete=completion.paths("file"),
)
@json_option
def prove(folder: str, formulas: str | None, as_json: bool) -> None:
    """Prove that each kernel of the bundle in DIR meets its contract, that each call meets its
    callee's, and that any assembly computes the same.

    Exits 1 and lists the routines that are not proved, if there are any.
    """
    with progress_bar() as progress:
        proof = etagen.prove(folder, formulas=formulas, progress=progress)
    (messages.show_json if as_json else messages.show_proof)(proof)
    sys.exit(0 if proof else 1)


@main.command()
@request_options(several=True)
@click.option("--paper", is_flag=True, help="The papers' tables, measured here.")
@click.option(
    "--threads",
    is_flag=False,
    flag_value=_EVERY_COUNT,
    metavar="[COUNTS]",
    help="Scaling over threads: on counts such as 1,2,4, or on each up to the processors.",
)
@click.option(
    "--plot",
    metavar="FILE",
    help="Also draw the results: .png, .svg or .pdf.",
    shell_complete=completion.paths("file"),
)
@json_option
@force_option
def bench(
    paper: bool, threads: str | None, plot: str | None, as_json: bool, force: bool, **options: Any
) -> None:
    """Build, check and time bundles on this machine.

    Repeat an option, or list its values with commas, to time every combination.
    """
    if threads is not None:
        if paper or plot is not None:
            raise _Refusal("--threads has a table of its own. Leave out --paper and --plot.")
        _bench_threads(threads, as_json, options)
        return
    if not paper:
        with progress_bar() as progress:
            result = etagen.bench(plot=plot, force=force, progress=progress, **options)
        (messages.show_json if as_json else measurements.show_benchmark)(result)
        return
    fields = options.pop("field")
    if any(options.values()):
        raise _Refusal("--paper has its own variants. Leave out the options that describe one.")
    with progress_bar() as progress:
        tables = etagen.bench_paper(*fields, plot=plot, force=force, progress=progress)
    (messages.show_json if as_json else measurements.show_paper)(tables)


def _bench_threads(threads: str, as_json: bool, options: dict[str, Any]) -> None:
    for name, values in options.items():
        if isinstance(values, list):
            if len(values) > 1:
                flag = "--" + name.replace("_", "-")
                raise _Refusal(f"--threads times one bundle. Give {flag} one value.")
            options[name] = values[0] if values else None
    counts = None if threads == _EVERY_COUNT else threads.split(",")
    with progress_bar() as progress:
        scaling = etagen.bench_threads(threads=counts, progress=progress, **options)
    (messages.show_json if as_json else measurements.show_scaling)(scaling)


@main.command(short_help="Time multipliers here, and keep the fastest.")
@request_options()
@click.option("--budget", type=float, default=120, metavar="SECONDS", help="Default: 120.")
@output_option
@force_option
def tune(**options: Any) -> None:
    """Time multipliers on this machine, and write the fastest one's bundle."""
    with progress_bar() as progress:
        tuning = etagen.tune(progress=progress, **options)
    measurements.show_tuning(tuning)
    messages.show_bundle(tuning.bundle)
