# A plug-in for Godot 3's editor, whose --quit does not wait for the import.
tool
extends EditorPlugin


func _enter_tree():
	var files = get_editor_interface().get_resource_filesystem()
	yield(files, "sources_changed")
	print("IMPORTED")
	get_tree().quit()
