# Draws the views of job.gd. An item is a sprite, ANIMATION#FRAME, or a style box as SPRITE#.
extends SceneTree

const Atlases = preload("res://atlases.gd")
const Job = preload("res://job.gd")


func node_for(atlas, item, size):
	var parts = item[0].split("#")
	if parts.size() == 2 and parts[1] == "":
		var panel = Panel.new()
		panel.set_size(size)
		panel.add_theme_stylebox_override("panel", atlas.get_style_box(parts[0]))
		return panel
	var node
	if parts.size() == 2:
		node = AnimatedSprite2D.new()
		node.sprite_frames = atlas.get_sprite_frames()
		node.animation = parts[0]
		node.frame = int(parts[1])
	else:
		node = Sprite2D.new()
		node.texture = atlas.get_texture(parts[0])
	node.position = Vector2(item[1], item[2])
	node.rotation_degrees = item[3]
	node.scale = Vector2(abs(item[4]), item[5])
	node.flip_h = item[4] < 0
	return node


func add_view(given):
	var view = SubViewport.new()
	view.size = Vector2(given["size"][0], given["size"][1])
	view.transparent_bg = true
	view.disable_3d = true
	view.canvas_item_default_texture_filter = root.canvas_item_default_texture_filter
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	var background = ColorRect.new()
	background.color = Color8(given.background[0], given.background[1], given.background[2], given.background[3])
	background.set_size(view.size)
	view.add_child(background)
	var atlas = Atlases.open("res://" + given.atlas)
	for item in given.items:
		view.add_child(node_for(atlas, item, view.size))
	return view


func _initialize():
	await self.process_frame
	var views = []
	for given in Job.VIEWS:
		views.append(add_view(given))
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	for number in views.size():
		views[number].get_texture().get_image().save_png("res://drawn-%d.png" % number)
	quit()
