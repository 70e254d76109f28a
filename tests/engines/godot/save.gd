# Run by the editor as a plug-in: saves the atlas's resources, which gives them uids, and a scene that uses them.
@tool
extends EditorPlugin


func _enter_tree():
	var files = EditorInterface.get_resource_filesystem()
	await get_tree().process_frame
	while files.is_scanning():
		await get_tree().process_frame
	var paths = ["atlas.sprites/gem.tres", "atlas.styles/ui/panel.tres", "atlas.tres", "atlas.pages/atlas.png.tres"]
	var holder = Node.new()
	var resources = []
	for path in paths:
		resources.append(load("res://" + path))
		ResourceSaver.save(resources[-1])
	holder.set_meta("resources", resources + [load("res://atlas.png")])
	var scene = PackedScene.new()
	scene.pack(holder)
	ResourceSaver.save(scene, "res://scene.tscn")
	holder.free()
	get_tree().quit()
