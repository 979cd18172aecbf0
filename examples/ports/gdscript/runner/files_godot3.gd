# Files and JSON in Godot 3.

func read_json(path: String):
	var file = File.new()
	if file.open(path, File.READ) != OK:
		return null
	return JSON.parse(file.get_as_text()).result


func write_json(path: String, value) -> bool:
	var file = File.new()
	if file.open(path, File.WRITE) != OK:
		return false
	file.store_line(JSON.print(value, " "))
	file.close()
	return true
