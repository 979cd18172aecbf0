# Files and JSON in Godot 4.

func read(path: String) -> String:
	return FileAccess.get_file_as_string(path)


func parse(text: String):
	return JSON.parse_string(text)


func write_json(path: String, value) -> bool:
	var file = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return false
	file.store_line(JSON.stringify(value, " "))
	file.close()
	return true
