"""Write `parameters.md` from the methods' declarations. `make docs` runs this."""

from pathlib import Path

from vampbic import METHODS
from vampbic.methods.parameters import Parameter, in_words

PAGE = Path(__file__).with_name("parameters.md")
OPENING = """# Parameters

`make docs` writes this page from the methods' declarations, and `vampbic methods NAME` prints the
same. In the library, an option's name has underscores, as in `max_window=4`. An option that takes
yes or no is given as `--energy` or `--no-energy`. "As published" is the value that
`--as-published` puts in place of the default.
"""


def table(title: str, parameters: list[Parameter]) -> str:
    rows = [
        f"| `{p.flag}` | {p.help} | {p.range} | {in_words(p.default)}"
        + ("" if p.published is None else f"; as published, {in_words(p.published)}")
        + " |"
        for p in parameters
    ]
    return "\n".join(
        [f"## {title}\n", "| Option | Meaning | Range | Default |", "|---|---|---|---|", *rows]
    )


def page() -> str:
    """What a group of methods shares is listed once."""
    papers = [method for method in METHODS.values() if method.from_a_paper]
    groups = {"Every method": list(METHODS.values())}
    groups["auto and conversation"] = [m for m in METHODS.values() if not m.from_a_paper]
    groups["Every paper's method"] = papers
    groups |= {method.name: [method] for method in METHODS.values()}
    left, tables = {name: list(method.parameters) for name, method in METHODS.items()}, []
    for title, methods in groups.items():
        shared = [p for p in left[methods[0].name] if all(p in left[m.name] for m in methods)]
        for method in methods:
            left[method.name] = [p for p in left[method.name] if p not in shared]
        if shared:
            tables.append(table(title, shared))
    return OPENING + "\n" + "\n\n".join(tables) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
