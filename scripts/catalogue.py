#!/usr/bin/env python3
"""catalogue.py HASH_FOLDER >src/content/catalogue.tsv: makes the catalogue from MAME's software lists."""

import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

HEADING = """\
# Made by scripts/catalogue.py from the software lists of the MAME project, which are under CC0. Do not edit it:
# rows of our own go into exceptions.tsv."""

LISTS = {
    "msx1_cart msx1_cass msx1_flop": "machine=msx msx_model=msx1",
    "msx2_cart msx2_cass msx2_flop": "machine=msx msx_model=msx2",
    "msx2p_flop": "machine=msx msx_model=msx2plus",
    "fm7_cass fm7_disk fm8_cass": "machine=fm7",
    "plus4_cart plus4_cass plus4_flop": "machine=plus4",
    "ibm5150 ibm5170": "machine=pc",
}

MAPPERS = {
    "ascii8": "ascii8",
    "ascii8_sram": "ascii8",
    "ascii16": "ascii16",
    "ascii16_sram": "ascii16",
    "msxwrite": "ascii16",
    "konami": "konami",
    "majutsushi": "majutsushi",
    "synthesizer": "synthesizer",
    "gamemaster2": "game_master2",
    "dooly": "dooly",
    "ink": "ink",
    "konami_scc": "konami_scc",
    "rtype": "rtype",
    "cross_blaim": "cross_blaim",
    "hfox": "harry_fox",
    "superloderunner": "super_lode_runner",
    "super_swangi": "super_swangi",
    "korean_80in1": "korean80",
    "korean_90in1": "korean90",
    "korean_126in1": "korean126",
}


def image_crc32(area: Element) -> int | None:
    """That of an image which holds the area's chips one after the other."""
    whole, length = 0, 0
    for rom in area.findall("rom"):
        if rom.get("crc") is None or int(rom.get("offset", "0"), 16) != length:
            return None
        size = int(rom.get("size", "0"), 0)
        shifted = zlib.crc32(bytes(size), whole) ^ zlib.crc32(bytes(size)) if length else 0
        whole, length = shifted ^ int(rom.attrib["crc"], 16), length + size
    return whole if length else None


def msx_settings(software: Element, part: Element) -> Iterator[str]:
    usage = " ".join(info.attrib["value"] for info in software.findall("info[@name='usage']"))
    for slot in part.findall("feature[@name='slot']"):
        if mapper := MAPPERS.get(slot.attrib["value"]):
            yield f"msx_mapper={mapper}"
    is_disk = part.attrib["interface"].startswith("floppy")
    if "Japanese" in usage or (is_disk and "(Japan" in software.findtext("description", "")):
        yield "msx_locale=japanese"
    if "Requires an MSX2" in usage:
        yield "msx_model=msx2"
    # Ctrl at power-on leaves the second drive out.
    if "CTRL" in usage:
        yield "msx_drives=1"
    if is_disk and (command := re.search(r'RUN"([\w.]+)"', usage, re.IGNORECASE)):
        yield f"start={command[1]}"
    # A tape's first header tells the command that loads it, but not what must be typed before that.
    if command := re.search(r'Command "(\S+)", then load with (\S+)', usage):
        yield f"start={command[1]}:{command[2]}"


def rows(path: Path, common: str) -> Iterator[tuple[int, str, str]]:
    for software in ElementTree.parse(path).getroot():
        title = " ".join(software.findtext("description", "").split())
        for part in software.findall("part"):
            words = common.split() + (list(msx_settings(software, part)) if "msx" in common else [])
            settings = " ".join(f"{key}={value}" for key, value in dict(word.split("=") for word in words).items())
            if (area := part.find("dataarea[rom]")) is not None and (crc32 := image_crc32(area)):
                yield crc32, settings, title


def main(folder: Path) -> None:
    known: dict[int, dict[str, str]] = {}
    for names, common in LISTS.items():
        for name in names.split():
            for crc32, settings, title in rows(folder / f"{name}.xml", common):
                known.setdefault(crc32, {}).setdefault(settings, title)
    print(HEADING)
    for crc32, readings in sorted(known.items()):
        # A dump that is listed with different needs, such as a blank disk, tells nothing.
        if len(readings) == 1:
            print(f"{crc32:08x}", *readings.popitem(), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
