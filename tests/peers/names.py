"""names.py IRLENS FOLDER SEED ROUNDS: gives cases and commits random names that are full of
markup, and reads each output back with a real parser."""
import csv
import io
import json
import pathlib
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

PIECES = [
    "http://a.invalid/", "https://", "ftp://a.invalid", "www.a.invalid", "WWW.", "me@a.invalid",
    "mailto:me@a.invalid", "xmpp:", "@team", "#12", "`", "`", "``", "```", "<b>", "</b>", "<!--",
    "<http://a.invalid>", "[a](b)", "![a](b)", "[^1]", "[x]", "*", "**", "_", "__", "~~", "$", "|",
    "\\", "&lt;", "&#60;", "&", " ", " ", "    ", "\n", "\n\n", "\r", "\t", "- ", "+ ", "1. ", "> ",
    "# ", "===", "=1+1", "(", ")", ".", ":", "/", "!", "%", '"', "'", ",", ";", "]]>", "a", "b7",
    "\x1b[31m", "\x07", "\x85", "\u202e", "\u2028", "\uffff", "\xe9",
]
CASES = 12
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e]")
MODULE = "define i32 @f%d(i32 %%x) {\n  %%y = add i32 %%x, %d\n  ret i32 %%y\n}\n"
PLAIN_NODES = {"document", "heading", "paragraph", "list", "item", "text", "code"}
OWN_HTML = re.compile(r"<br>|</details>|<details><summary>[A-Za-z ]+ \(\d+\)</summary>")


def random_name(chance: random.Random) -> str:
    return "".join(chance.choices(PIECES, k=chance.randint(1, 7)))


def output_of(folder: pathlib.Path, *words: str, given: str = "") -> str:
    ran = subprocess.run(words, cwd=folder, input=given.encode(), capture_output=True, check=False)
    assert ran.returncode in (0, 1), ran.stderr
    assert not CONTROLS.search(ran.stderr.decode()), ran.stderr
    return ran.stdout.decode()


def check_markdown(folder: pathlib.Path, markdown: str, names: list[str]) -> None:
    extensions = ["autolink", "strikethrough", "table", "tasklist", "footnotes"]
    options = [word for name in extensions for word in ("-e", name)]
    xml = output_of(folder, "cmark-gfm", "-t", "xml", *options, given=markdown)
    tree = ElementTree.fromstring(xml.replace("\uffff", "?"))
    kinds = [node.tag.split("}")[1] for node in tree.iter()]
    for kind, node in zip(kinds, tree.iter()):
        if kind.startswith("html"):
            assert OWN_HTML.fullmatch((node.text or "").strip()), markdown
        else:
            assert kind in PLAIN_NODES or kind == "strong", f"{kind} in {markdown}"
    assert kinds.count("heading") == 1, markdown
    assert kinds.count("strong") == markdown.count("\n- **"), markdown
    assert kinds.count("item") == markdown.count("\n- "), markdown
    shown = "".join(node.text or "" for node in tree.iter() if not len(node))
    shown = shown.replace("\u200b", "")
    for name in names:
        if name.isprintable() and "`" not in name:
            assert name.strip() in shown, f"{name!r} is not in {markdown}"


def check_csv(text: str) -> None:
    rows = list(csv.reader(io.StringIO(text, newline="")))
    assert len(rows) == 2 * CASES + 1, text
    for row in rows:
        assert len(row) == 2 and not row[0].strip().startswith(("=", "+", "-", "@")), text


def check_round(irlens: str, folder: pathlib.Path, chance: random.Random) -> None:
    names = [f"{random_name(chance)}{number}" for number in range(CASES)]
    for addend in (1, 2):
        for number, name in enumerate(names):
            case = {"name": name, "function": f"f{number}", "args": [1]}
            (folder / f"m{number}.ll").write_text(MODULE % (number, addend))
            (folder / f"m{number}.inputs.json").write_text(json.dumps({"cases": [case]}))
        output_of(folder, irlens, "ingest", ".", "-j1", f"--commit={random_name(chance)}{addend}")
    check_markdown(folder, output_of(folder, irlens, "check", "--format", "markdown"), names)
    junit = ElementTree.fromstring(output_of(folder, irlens, "check", "--format", "junit"))
    assert len(junit.findall(".//failure")) == CASES
    query = "SELECT case_name, commit_id FROM runs"
    check_csv(output_of(folder, irlens, "query", query, "--format", "csv"))
    for command in (["check"], ["log"], ["query", query]):
        text = output_of(folder, irlens, *command)
        assert not CONTROLS.search(text), text


def main() -> None:
    irlens, top, seed, rounds = sys.argv[1:]
    chance = random.Random(int(seed))
    for number in range(int(rounds)):
        folder = pathlib.Path(top, str(number))
        folder.mkdir()
        check_round(irlens, folder, chance)


main()
