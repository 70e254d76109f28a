# Prints what Godot reads from the atlases of test_godot.py.
extends SceneTree

const Atlases = preload("res://atlases.gd")


func _initialize():
	await self.process_frame
	var report = {"files": read_logic("res://atlas"), "recipe": run_recipe("res://recipe0.gd")}
	report.odd = Array(load("res://odd/atlas.tres").get_animation_names())
	if Engine.get_version_info().major == 4:
		report_script(report)
	print("REPORT ", JSON.stringify(report))
	quit()


func report_script(report):
	report.json_recipe = run_recipe("res://recipe1.gd")
	report["hash"] = read_logic("res://atlas.json")
	report["array"] = read_logic("res://array/atlas.json")
	report.errors = []
	for path in ["none.json", "inlay.json", "turned/atlas.json", "diced/atlas.json"]:
		report.errors.append(Atlases.open("res://" + path).error)
	var loaded = Atlases.open("res://steps/atlas.json")
	report.contents = [loaded.get_names(), loaded.has_sprite("w4"), loaded.get_data("w1")]
	report.plain = numbers(Atlases.open("res://atlas.json").get_plain_texture("pole").margin)
	report.directions = {}
	var frames = loaded.get_sprite_frames()
	for name in ["back", "there-and-back", "once"]:
		report.directions[name] = []
		for index in frames.get_frame_count(name):
			report.directions[name].append(frames.call("get_frame_texture", name, index).get_width())


func numbers(value):
	return [value.x, value.y] if value is Vector2 else numbers(value.position) + numbers(value.size)


func read_logic(path):
	var atlas = Atlases.open(path)
	var frames = atlas.get_sprite_frames()
	var read = {"milliseconds": [], "outline": [], "loop": frames.get_animation_loop("hero/walk")}
	for index in frames.get_frame_count("hero/walk"):
		var steps = frames.get_frame_duration("hero/walk", index)
		read.milliseconds.append(1000 * steps / frames.get_animation_speed("hero/walk"))
	for vertex in atlas.get_outlines("hero/walk_2")[0]:
		read.outline.append(numbers(vertex))
	read.hand = numbers(atlas.get_points("hero/walk_2").hand)
	read.hit = numbers(atlas.get_boxes("hero/walk_2").hit)
	return read


func add_named(parent, node, name):
	node.name = name
	parent.add_child(node)
	return node


func run_recipe(path):
	var node = load(path).new()
	var sprite = add_named(node, Sprite2D.new(), "Sprite")
	var hand = add_named(sprite, Node2D.new(), "Hand")
	var animated = add_named(node, AnimatedSprite2D.new(), "Animated")
	var panel = add_named(node, Panel.new(), "Panel")
	root.add_child(node)
	var has_style = panel.has_theme_stylebox_override("panel")
	return [numbers(sprite.texture.get_size()), numbers(hand.position), animated.animation, has_style]
