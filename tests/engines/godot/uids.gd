# Prints where the uids that scene.tscn holds now lead.
extends SceneTree


func _initialize():
	var report = {"paths": {}, "has_mipmaps": load("res://atlas.png").get_image().has_mipmaps()}
	for dependency in ResourceLoader.get_dependencies("res://scene.tscn"):
		var uid = dependency.get_slice("::", 0)
		var id = ResourceUID.text_to_id(uid)
		report.paths[uid] = ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else null
	print("REPORT ", JSON.stringify(report))
	quit()
