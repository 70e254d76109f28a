# The resource files of an atlas, behind the methods that the JSON loader has.
class Resources:
	var base

	func get_texture(name):
		return load(base + ".sprites/" + name + ".tres")

	func get_style_box(name):
		return load(base + ".styles/" + name + ".tres")

	func get_sprite_frames():
		return load(base + ".tres")

	func get_points(name):
		return get_texture(name).get_meta("points")

	func get_boxes(name):
		return get_texture(name).get_meta("boxes")

	func get_outlines(name):
		return get_texture(name).get_meta("outlines")


static func open(path):
	if path.ends_with(".json"):
		return load("res://inlay_atlas.gd").new(path)
	var resources = Resources.new()
	resources.base = path
	return resources
