"""Godot 3 and 4, with the current folder as their project. Scripts are written for 4, and respelled for 3."""

import dataclasses
import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from desktop import run
from program import ROOT
from views import saved_pictures

SCRIPTS = Path(__file__).parent / "godot"
FOR_GODOT3 = {
    r"await self\.process_frame": 'yield(self, "idle_frame")',
    r"await RenderingServer\.(\w+)": r'yield(VisualServer, "\1")',
    r"view\.disable_3d = true": "view.usage = Viewport.USAGE_2D",
    r"view\.canvas_item_default.*": "view.render_target_v_flip = true",
    r"frames\.get_frame_duration\(.*\)": "1",
    r"\.sprite_frames": ".frames",
    "Sprite2D": "Sprite",
    "SubViewport": "Viewport",
    "_theme_": "_",
    "get_image": "get_data",
    r"JSON\.stringify": "to_json",
}


class Godot(NamedTuple):
    version: int
    renderer: str

    @property
    def data_format(self):
        return "godot" if self.version == 4 else "godot3"

    def write_script(self, name, text):
        for new, old in FOR_GODOT3.items() if self.version == 3 else ():
            text = re.sub(new, old, text)
        Path(name).write_text(text, encoding="utf-8")

    def import_project(self, settings=""):
        """The editor does that."""
        Path("project.godot").write_text(f"config_version={self.version + 1}\n{settings}")
        for sources in [*Path().rglob("sprites"), *Path().glob("home")]:
            (sources / ".gdignore").touch()
        if self.version == 3:
            self.run_plugin("import3.gd")
        else:
            said = run("godot", "--headless", "--path", ".", "--import", unstable=True)
            assert "ERROR" not in said and "WARNING" not in said, said

    def run_plugin(self, name):
        """In the editor, which it must close."""
        Path("addons/test").mkdir(parents=True)
        shutil.copy(SCRIPTS / name, "addons/test")
        keys = "".join(f'{key}="test"\n' for key in ("name", "description", "author", "version"))
        Path("addons/test/plugin.cfg").write_text(f'[plugin]\n{keys}script="{name}"\n')
        settings = Path("project.godot").read_text()
        enabled = (
            'PackedStringArray("res://addons/test/plugin.cfg")'
            if self.version == 4
            else 'PoolStringArray("test")'
        )
        Path("project.godot").write_text(f"{settings}[editor_plugins]\nenabled={enabled}\n")
        if self.version == 4:
            run("godot", "--headless", "--editor", "--path", ".", unstable=True)
        else:  # it may crash as it closes, if it is still making thumbnails
            assert "IMPORTED" in run("sh", "-c", "godot3-server --editor --path . || true")
        Path("project.godot").write_text(settings)
        shutil.rmtree("addons")

    def run_script(self, name, screen=False):
        for script in ("atlases.gd", name):
            self.write_script(script, (SCRIPTS / script).read_text())
        if self.version == 4:
            shutil.copy(ROOT / "integrations/godot/inlay_atlas.gd", ".")
            words = ["godot", *(["--rendering-method", self.renderer] if screen else ["--headless"])]
        else:
            words = ["godot3", "--video-driver", self.renderer] if screen else ["godot3-server"]
        words += ["--audio-driver", "Dummy", "--path", ".", "-s", name]
        said = run(*words, screen=screen, unstable=self.version == 4)
        assert "SCRIPT ERROR" not in said, said
        return said

    def draw(self, views):
        job = [dataclasses.asdict(view) for view in views.values()]
        Path("job.gd").write_text(f"const VIEWS = {json.dumps(job)}\n")
        said = self.run_script("draw.gd", screen=True)
        assert not re.search("ERROR(?!.*locale)", said), said
        return saved_pictures(views)

    def import_and_draw(self, views):
        self.import_project()
        return self.draw(views)


GODOT3, GODOT4 = Godot(3, "GLES3"), Godot(4, "gl_compatibility")
