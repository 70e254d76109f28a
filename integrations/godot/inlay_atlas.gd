class_name InlayAtlas
extends RefCounted
## Loads inlay's JSON (hash or array) or LogicAtlas JSON in Godot 4.
##
## Points, boxes and outlines are relative to a sprite's pivot, which is its centre if it has none.

const USUAL_STEP_MS = 100.0
const ROUNDING_ERROR = 0.001
# LogicAtlas rounds its fractions to three decimals.
const LOGICATLAS_ERROR = 0.00051

## OK, or why the last file did not load. The cause is also in the debugger.
var error: int = OK

var _sprites: Dictionary = {}
var _animations: Dictionary = {}
var _playback: Dictionary = {}
var _further_pages: Array = []


## Loads the first page's file, and the further pages that it lists.
func _init(path: String = "") -> void:
	if path == "":
		return
	error = add_file(path)
	for file in _further_pages.duplicate():
		if error == OK:
			error = add_file(path.get_base_dir().path_join(file))


## Adds the sprites and animations of one more file.
func add_file(path: String) -> int:
	if not FileAccess.file_exists(path):
		return _fail(ERR_FILE_NOT_FOUND, path, "there is no such file")
	var data = JSON.parse_string(FileAccess.get_file_as_string(path))
	var image: String = _image_of(data)
	if image == "":
		return _fail(ERR_INVALID_DATA, path, "it is not json-hash, json-array or LogicAtlas JSON")
	var page = load(path.get_base_dir().path_join(image))
	if page == null:
		return _fail(ERR_FILE_MISSING_DEPENDENCIES, path, "its image " + image + " does not load")
	if data.get("meta", data).get("premultipliedAlpha", false):
		push_warning(path + ": it is premultiplied, so its nodes need a material with that blend mode")
	if not data.has("frames"):
		for entry in data["sprites"]:
			_sprites[entry["name"]] = _from_logicatlas(entry, page)
		return OK
	_further_pages = data["meta"].get("related_multi_packs", [])
	if data["meta"].has("filter"):
		page = _with_filter(page, data["meta"])
	var frames = data["frames"]
	for item in frames:
		var entry: Dictionary = frames[item] if frames is Dictionary else item
		if entry.get("rotated", false):
			return _fail(ERR_UNAVAILABLE, path, "Godot cannot draw rotated frames; pack with --no-rotate")
		if entry.has("triangles"):
			return _fail(ERR_UNAVAILABLE, path, "This script does not draw meshes; pack with --format godot")
		_sprites[item if frames is Dictionary else entry["filename"]] = _from_frame(entry, page)
	for key in data.get("animations", {}):
		_animations[key] = data["animations"][key]
		_playback[key] = data.get("playback", {}).get(key, {})
	return OK


func get_names() -> Array:
	return _sprites.keys()


func has_sprite(sprite_name: String) -> bool:
	return _sprites.has(sprite_name)


## A texture whose centre is the pivot, so that a Sprite2D stands, turns and flips about it.
func get_texture(sprite_name: String) -> AtlasTexture:
	var sprite: Dictionary = _sprites[sprite_name]
	var pivot: Vector2 = sprite["pivot"]
	var source: Vector2 = sprite["size"]
	var reach: Vector2 = Vector2(max(pivot.x, source.x - pivot.x), max(pivot.y, source.y - pivot.y))
	var size: Vector2 = (reach * 2.0 - Vector2.ONE * ROUNDING_ERROR).ceil()
	return _make_texture(sprite, size, size / 2.0 - pivot)


## A texture of the source's own size, for controls.
func get_plain_texture(sprite_name: String) -> AtlasTexture:
	var sprite: Dictionary = _sprites[sprite_name]
	return _make_texture(sprite, sprite["size"], Vector2.ZERO)


## In pixels from the top-left of the untrimmed sprite.
func get_pivot(sprite_name: String) -> Vector2:
	return _sprites[sprite_name]["pivot"]


## Names to Vector2.
func get_points(sprite_name: String) -> Dictionary:
	var given: Dictionary = _sprites[sprite_name]["entry"].get("points", {})
	var points: Dictionary = {}
	for key in given:
		points[key] = _to_vector(given[key]) - get_pivot(sprite_name)
	return points


## Names to Rect2.
func get_boxes(sprite_name: String) -> Dictionary:
	var given: Dictionary = _sprites[sprite_name]["entry"].get("boxes", {})
	var boxes: Dictionary = {}
	for key in given:
		boxes[key] = Rect2(_to_vector(given[key]) - get_pivot(sprite_name), _to_size(given[key]))
	return boxes


## A polygon for each island, as CollisionPolygon2D takes it.
func get_outlines(sprite_name: String) -> Array:
	var outlines: Array = []
	for given in _sprites[sprite_name]["entry"].get("outlines", []):
		var polygon: PackedVector2Array = PackedVector2Array()
		for vertex in given:
			polygon.append(Vector2(vertex[0], vertex[1]) - get_pivot(sprite_name))
		outlines.append(polygon)
	return outlines


## The project file's "data" for this sprite, or null.
func get_data(sprite_name: String):
	return _sprites[sprite_name]["entry"].get("data")


## A nine-slice, for a Panel or a Button.
func get_style_box(sprite_name: String) -> StyleBoxTexture:
	var sprite: Dictionary = _sprites[sprite_name]
	var style: StyleBoxTexture = StyleBoxTexture.new()
	style.texture = sprite["page"]
	style.region_rect = sprite["region"]
	for side in ["left", "top", "right", "bottom"]:
		style.set("texture_margin_" + side, sprite["entry"].get("borders", {}).get(side, 0.0))
		style.set("content_margin_" + side, sprite["entry"].get("content", {}).get(side, -1.0))
	return style


## Every animation, for an AnimatedSprite2D.
func get_sprite_frames() -> SpriteFrames:
	var frames: SpriteFrames = SpriteFrames.new()
	frames.remove_animation("default")
	for key in _animations:
		var names: Array = _animations[key]
		var durations: Array = _playback[key].get("durations", [])
		var tick: float = durations[0] if durations.size() > 0 else USUAL_STEP_MS
		frames.add_animation(key)
		frames.set_animation_loop(key, _playback[key].get("loop", true))
		frames.set_animation_speed(key, 1000.0 / tick)
		for index in _steps(names.size(), _playback[key]):
			var duration: float = durations[index] / tick if durations.size() > 0 else 1.0
			frames.add_frame(key, get_texture(names[index]), duration)
	return frames


# A ping-pong that loops shows its ends once in each round; one that does not ends where it began.
func _steps(count: int, playback: Dictionary) -> Array:
	var direction: String = playback.get("direction", "forward")
	var steps: Array = []
	for index in range(count):
		steps.append(count - 1 - index if direction.ends_with("reverse") else index)
	if direction.begins_with("pingpong"):
		for index in range(count - 2, 0 if playback.get("loop", true) else -1, -1):
			steps.append(steps[index])
	return steps


func _make_texture(sprite: Dictionary, size: Vector2, corner: Vector2) -> AtlasTexture:
	var region: Rect2 = sprite["region"]
	var trim: Vector2 = sprite["trim"]
	var texture: AtlasTexture = AtlasTexture.new()
	texture.atlas = sprite["page"]
	texture.region = region
	texture.margin = Rect2(corner + trim, size - region.size)
	texture.filter_clip = true
	return texture


func _with_filter(page: Texture2D, meta: Dictionary) -> CanvasTexture:
	var filters: Dictionary = {
		"nearest": [CanvasItem.TEXTURE_FILTER_NEAREST, CanvasItem.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS],
		"linear": [CanvasItem.TEXTURE_FILTER_LINEAR, CanvasItem.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS],
	}
	var texture: CanvasTexture = CanvasTexture.new()
	texture.diffuse_texture = page
	texture.texture_filter = filters[meta["filter"]][int(meta.get("mipmaps", false))]
	return texture


func _image_of(data) -> String:
	if data is Dictionary and data.has("frames"):
		return data.get("meta", {}).get("image", "")
	if data is Dictionary and data.has("sprites"):
		return data.get("atlas", "")
	return ""


func _from_frame(entry: Dictionary, page) -> Dictionary:
	var size: Vector2 = _to_size(entry.get("sourceSize", entry["frame"]))
	return {
		"entry": entry,
		"page": page,
		"region": Rect2(_to_vector(entry["frame"]), _to_size(entry["frame"])),
		"size": size,
		"trim": _to_vector(entry.get("spriteSourceSize", {"x": 0.0, "y": 0.0})),
		"pivot": _to_pixels(_to_vector(entry.get("pivot", {"x": 0.5, "y": 0.5})), size, 0.000001),
	}


func _from_logicatlas(entry: Dictionary, page) -> Dictionary:
	var fractions: Vector2 = Vector2(entry.get("pivot_x", 0.5), entry.get("pivot_y", 0.5))
	return {
		"entry": entry,
		"page": page,
		"region": Rect2(_to_vector(entry), _to_size(entry)),
		"size": _to_size(entry),
		"trim": Vector2.ZERO,
		"pivot": _to_pixels(fractions, _to_size(entry), LOGICATLAS_ERROR),
	}


# Takes the nearest half pixel where only the file's rounding is in between, so that pixel art stays sharp.
func _to_pixels(fractions: Vector2, size: Vector2, slack: float) -> Vector2:
	var exact: Vector2 = fractions * size
	var near: Vector2 = (exact * 2.0).round() / 2.0
	var off: Vector2 = (near - exact).abs() / size
	return Vector2(near.x if off.x <= slack else exact.x, near.y if off.y <= slack else exact.y)


func _to_vector(given: Dictionary) -> Vector2:
	return Vector2(given["x"], given["y"])


func _to_size(given: Dictionary) -> Vector2:
	return Vector2(given["w"], given["h"])


func _fail(code: int, path: String, cause: String) -> int:
	push_error(path + ": " + cause)
	return code
