"""Writes the licence notices of every crate in the binary: python3 .github/notices.py TARGET FILE"""

import json
import re
import subprocess
import sys
from pathlib import Path

NOTICE_NAME = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 80


def cargo(*words):
    return subprocess.check_output(["cargo", *words, "--locked"]).decode("utf-8")


def linked_crates(target):
    tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))
    dependencies = [crate for crate in metadata["packages"] if crate["source"]]
    return [crate for crate in dependencies if (crate["name"], "v" + crate["version"]) in linked]


def notices_of(crate):
    """Those in inner folders too, since a font or a C library inside a crate has a licence of its own."""
    files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
    notices = [file for file in files if file.is_file() and NOTICE_NAME.match(file.name) and file.suffix != ".rs"]
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in notices]


def credit(crate):
    facts = [crate["license"], ", ".join(crate["authors"]), crate["repository"]]
    return "\n    ".join([f"{crate['name']} {crate['version']}", *filter(None, facts)])


def main(target, file):
    crates = linked_crates(target)
    crates_by_notice = {}
    for crate in crates:
        for notice in notices_of(crate):
            crates_by_notice.setdefault(notice, set()).add(crate["name"])
    parts = ["simulate holds the code of these crates. The notices that they come with follow the list."]
    parts += [credit(crate) for crate in crates]
    for notice, names in crates_by_notice.items():
        parts.append(f"{RULE}\n{', '.join(sorted(names))}\n{RULE}\n\n{notice}")
    Path(file).write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
