# Fills in the answers of a file from `tide vectors`, for `tide verify` to check.
extends SceneTree

const Calendar = preload("../game_calendar.gd")
const Event = preload("../recurring_event.gd")
const Run = preload("../game_run.gd")
const Saves = preload("../tide_saves.gd")
const Scheduler = preload("../tide_scheduler.gd")
const StableHash = preload("../stable_hash.gd")
const NOT_NUMBERS = ["pool", "seasons", "name", "starts", "own_origin"]

var _files


func _init() -> void:
	var problem: String = _answer_file(_option("--vectors="), _option("--answers="))
	if problem != "":
		printerr(problem)
	quit(0 if problem == "" else 2)


func _answer_file(source: String, target: String) -> String:
	if source == "" or target == "" or source == target:
		return "usage: -s answer_vectors.gd --vectors=VECTORS.json --answers=ANSWERS.json"
	# Files and JSON are all that differs between Godot 3 and 4.
	var folder: String = get_script().resource_path.get_base_dir()
	_files = load("%s/files_godot%d.gd" % [folder, Engine.get_version_info().major]).new()
	# Godot would write the world's fractions back with fewer digits, so make them strings.
	var fractions = RegEx.new()
	fractions.compile('(_frac"\\s*:\\s*)([0-9][-+.0-9eE]*)')
	var file = _files.parse(fractions.sub(_files.read(source), '$1"$2"', true))
	if typeof(file) != TYPE_DICTIONARY or not file.has("cases") or file.get("format") != 1:
		return "Cannot read %s as format 1 of the file that `tide vectors` writes." % source

	var world: Dictionary = {}
	for key in ["origin", "tide", "changes", "saves", "calendar"]:
		world[key] = _numbers(file.get(key), key)
	for question in file.cases:
		question["answer"] = _spelt(_answer(world, StableHash.parse(question["seed"]), question))
	return "" if _files.write_json(target, file) else "Cannot write %s." % target


func _answer(world: Dictionary, world_seed: int, question: Dictionary):
	if question.layer == "hash":
		return StableHash.of(world_seed, _numbers(question.parts))
	if question.layer == "calendar":
		return _calendar_answer(world.calendar, world_seed, question)
	var tide = _scheduler(world, world_seed, question)
	if tide == null:
		return null
	var t = _numbers(question.get("t"))
	var answer = []
	match question.layer:
		"offsets":
			for slot in tide.epochs[0].slot_of_socket:
				answer.append(slot * tide.epochs[0].slot)
		"shuffles":
			answer = tide.dealers[0].bare_shuffle(_numbers(question["round"]))
		"decks":
			answer = tide.dealers[0].deck(_numbers(question["round"]))
		"sockets":
			answer = tide.docked_lands(t)
		"boundaries":
			answer = tide.next_boundary(t)
		"variation":
			answer = tide.variation_seed(int(question.socket), _numbers(question.cycle))
		"changes", "saves":
			answer = {"epoch": tide.epoch_at(t).number, "sockets": tide.docked_lands(t)}
			answer["next_boundary"] = tide.next_boundary(t)
	return answer


func _scheduler(world: Dictionary, world_seed: int, question: Dictionary):
	if question.layer == "saves":
		var saves = Saves.new(world.tide, world.origin, world.saves)
		return saves.scheduler(world_seed, _numbers(question.created), _numbers(question.installed))
	var changes: Array = world.changes if question.layer == "changes" else []
	return Scheduler.new(world_seed, world.tide, world.origin, changes)


func _calendar_answer(numbers: Dictionary, run_seed: int, question: Dictionary) -> Dictionary:
	var run = Run.new(Calendar.new(numbers), run_seed, numbers.contract_days, numbers.landing)
	var now: int = _numbers(question.tick)
	var tick: int = run.absolute(now)
	var events: Array = []
	for keys in numbers.events:
		var event = Event.new(keys.name, keys.every, keys.offset, keys.lasts)
		var active: bool = event.active_at(tick)
		events.append({"name": event.name, "active": active, "next_start": event.next_start(tick)})
	return {
		"run_epoch_tick": run.epoch_tick,
		"absolute_tick": tick,
		"run": {"day": run.day(now), "month": run.month(now), "months": run.months()},
		"date": run.date(now),
		"ticks_until": run.ticks_until(_numbers(question.until_day), now),
		"events": events,
	}


# A copy as an export would hold it, with numbers in place of the strings that spell them.
func _numbers(value, key: String = ""):
	if value == null or key in NOT_NUMBERS:
		return value
	if typeof(value) == TYPE_DICTIONARY:
		var table: Dictionary = {}
		for inner in value:
			table[inner] = _numbers(value[inner], inner)
		return table
	if typeof(value) == TYPE_ARRAY:
		var items: Array = []
		for item in value:
			items.append(_numbers(item))
		return items
	if key.ends_with("_frac"):
		return _files.parse(value)
	return StableHash.parse(value) if typeof(value) == TYPE_STRING else int(value)


# Numbers go out as strings, since Godot's JSON makes a float of each, and keeps few digits.
func _spelt(value):
	if typeof(value) == TYPE_DICTIONARY:
		for key in value.keys():
			value[key] = _spelt(value[key])
	elif typeof(value) == TYPE_ARRAY:
		for place in range(value.size()):
			value[place] = _spelt(value[place])
	elif typeof(value) == typeof(0.0):
		return "%.15f" % value
	return str(value) if typeof(value) == TYPE_INT else value


func _option(prefix: String) -> String:
	for argument in OS.get_cmdline_args():
		if argument.begins_with(prefix):
			return argument.trim_prefix(prefix)
	return ""
