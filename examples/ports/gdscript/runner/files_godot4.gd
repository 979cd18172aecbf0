# Files and JSON in Godot 4.

func read_json(path: String):
	return JSON.parse_string(FileAccess.get_file_as_string(path))


func write_json(path: String, value) -> bool:
	var file = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return false
	file.store_line(JSON.stringify(value, " "))
	file.close()
	return true
