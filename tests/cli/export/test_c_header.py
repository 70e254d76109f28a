"""The `c` format, read back by a compiler."""

import json
import re
import subprocess
from pathlib import Path

import art

MAIN = r"""
#include <stdio.h>
#include "atlas.h"
#include "atlas.h"
#include "2 d.h"

int main(void) {
    const InlayLogic *logic = atlas_sprites[ATLAS_SPRITE_COUNT].logic;
    const InlayAnimation *run = &atlas_animations[ATLAS_ANIMATION_RUN];
    for (int i = 0; i < ATLAS_NUM_SPRITES; i++) {
        printf("%s|", atlas_sprites[i].name);
    }
    printf("%s %s %s|", atlas_sprites[LINE].name, atlas_sprites[HYPHEN].name,
           atlas_2_d_pages[ATLAS_2_D_NUM_PAGES - 1].image);
    printf("%s %g %g %d %s|", logic->points[0].name, logic->points[0].x, logic->boxes[0].h,
           logic->slice->right, logic->data);
    printf("%d %d|", logic->outlines[0].vertex_count, logic->convex_part_count);
    for (int i = 0; i < run->step_count; i++) {
        printf("%s %g ", atlas_sprites[run->steps[i].sprite].name, run->steps[i].milliseconds);
    }
    return atlas_sprites[0].logic != NULL || run->loop;
}
"""


def test_names_logic_data_and_two_atlases_in_one_program(inlay):
    names = ['1"\\??!\n*', "a-b", "a_b", "count", "run_1", "run_2", "英1x"]
    art.save_all("sprites", {name: art.solid(8, 6, (i, 0, 0, 255)) for i, name in enumerate(names)})
    logic = {"points": {"*/": [1.25, 2]}, "boxes": {"hit": [1, 2, 3, 4]}, "slice": [1, 2, 3, 1]}
    project = {
        "input": ["sprites"],
        "rules": [{"match": "count", **logic, "outline": 8, "data": ["é"]}],
        "animations": {"run": {"durations": [12.5, 30], "direction": "reverse", "loop": False}},
    }
    Path("inlay.json").write_text(json.dumps(project))
    inlay("pack", "--format", "c")
    inlay("pack", "sprites/a-b.png", "--format", "c", "-o", "2 d")
    hyphen, line = re.findall(r"ATLAS_SPRITE_A_B_[0-9A-F]{6}", Path("atlas.h").read_text())
    Path("main.c").write_text(MAIN.replace("HYPHEN", hyphen).replace("LINE", line))
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
    subprocess.run(["cc", *strict, "main.c", "-o", "main"], check=True)
    printed = subprocess.check_output("./main", encoding="utf-8").split("|")
    assert printed == [*names, "a_b a-b 2 d.png", '*/ 1.25 4 3 ["é"]', "4 1", "run_2 30 run_1 12.5 "]
