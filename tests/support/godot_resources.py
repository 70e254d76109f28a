"""Reads Godot's text resources."""

import ast
import re
from pathlib import Path

import art

VALUE_TYPES = (
    "AABB",
    "PackedByteArray",
    "Rect2",
    "Vector2",
    "PackedVector2Array",
    "ExtResource",
    "SubResource",
)


def value_of(text):
    """Less its type names, a value is a Python literal."""
    words = {"true": "True", "false": "False", "&": "", **dict.fromkeys(VALUE_TYPES, "")}
    return ast.literal_eval(re.sub(r'"(?:\\.|[^"\\])*"|&|[A-Za-z]\w*', lambda m: words.get(m[0], m[0]), text))


def read(path):
    """A resource's type and properties, with its pages and inner resources by id."""
    text = re.sub(r"^;.*", "", Path(path).read_text(encoding="utf-8"), flags=re.M)
    sections = re.findall(r"^\[(\w+)(.*)\]\n((?:(?!\[).*\n)*)", text, re.M)
    resource = {"pages": {}, "parts": {}}
    for tag, fields, body in sections:
        fields = {key: value_of(value) for key, value in re.findall(r'(\w+)=("(?:\\.|[^"\\])*"|\d+)', fields)}
        pairs = re.split(r"^([\w/]+) = ", body, flags=re.M)[1:]
        properties = {key: value_of(value) for key, value in zip(pairs[::2], pairs[1::2], strict=True)}
        if tag == "gd_resource":
            assert fields["format"] == 3 and fields["load_steps"] == len(sections) - 1
            resource["type"] = fields["type"]
        elif tag == "ext_resource":
            assert fields["type"] == "Texture2D" and isinstance(fields["id"], str)
            resource["pages"][fields["id"]] = art.load(Path(path).parent / fields["path"])
        elif tag == "sub_resource":
            resource["parts"][fields["id"]] = properties
        else:
            resource |= properties
    return resource
