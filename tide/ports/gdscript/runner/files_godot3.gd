# Files and JSON in Godot 3.

func read(path: String) -> String:
	var file = File.new()
	return file.get_as_text() if file.open(path, File.READ) == OK else ""


func parse(text: String):
	return JSON.parse(text).result


func write_json(path: String, value) -> bool:
	var file = File.new()
	if file.open(path, File.WRITE) != OK:
		return false
	file.store_line(JSON.print(value, " "))
	file.close()
	return true
