# Walks saves through the README's lines. Each is --save=seed,until,created,installed...
extends SceneTree

const Shore = preload("shore.gd")


func _init() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--save="):
			_walk(Array(argument.trim_prefix("--save=").split(",")))
	quit()


func _walk(words: Array) -> void:
	var installed: Array = []
	for place in range(3, words.size()):
		installed.append(1.0 * int(words[place]))  # as JSON gives it back
	var t: int = int(words[2])
	var shore = Shore.new()
	shore.open(int(words[0]), t, installed, t)
	while t < int(words[1]):
		var labels: Dictionary = shore.labels_at(t)
		for socket in labels:
			print("> ", t, " ", socket, " ", labels[socket])
		t = shore.tide.next_boundary(t)
