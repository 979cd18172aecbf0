# Fills in the hash and calendar answers of a file from `tide vectors`, for `tide verify`.
extends SceneTree

const Calendar = preload("../game_calendar.gd")
const Event = preload("../recurring_event.gd")
const Run = preload("../game_run.gd")
const StableHash = preload("../stable_hash.gd")
const UNITS = ["ticks_per_hour", "hours_per_day", "days_per_month", "months_per_season"]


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
	var files = load("%s/files_godot%d.gd" % [folder, Engine.get_version_info().major]).new()
	var file = files.read_json(source)
	if typeof(file) != TYPE_DICTIONARY or not file.has("cases") or file.get("format") != 1:
		return "Cannot read %s as format 1 of the file that `tide vectors` writes." % source

	for question in file.cases:
		var run_seed: int = StableHash.parse(question["seed"])
		if question.layer == "hash":
			question["answer"] = str(StableHash.of(run_seed, _integers(question.parts)))
		elif question.layer == "calendar":
			question["answer"] = _spelt(_calendar_answer(file.calendar, run_seed, question))
	return "" if files.write_json(target, file) else "Cannot write %s." % target


func _calendar_answer(numbers: Dictionary, run_seed: int, question: Dictionary) -> Dictionary:
	var calendar = Calendar.new()
	for unit in UNITS:
		calendar.set(unit, StableHash.parse(numbers[unit]))
	calendar.seasons = numbers.seasons
	calendar.daylight = _integers(numbers.daylight)
	var landing: int = 0 if numbers.landing == null else StableHash.parse(numbers.landing)
	var run = Run.new(calendar, run_seed, StableHash.parse(numbers.contract_days), landing)

	var now: int = StableHash.parse(question.tick)
	var tick: int = run.absolute(now)
	var events: Array = []
	for keys in numbers.events:
		var times: Array = _integers([keys.every, keys.offset, keys.lasts])
		var event = Event.new(keys.name, times[0], times[1], times[2])
		var active: bool = event.active_at(tick)
		events.append({"name": event.name, "active": active, "next_start": event.next_start(tick)})
	return {
		"run_epoch_tick": run.epoch_tick,
		"absolute_tick": tick,
		"run": {"day": run.day(now), "month": run.month(now), "months": run.months()},
		"date": run.date(now),
		"ticks_until": run.ticks_until(StableHash.parse(question.until_day), now),
		"events": events,
	}


# Integers go out as strings, since Godot's JSON turns every number into a float.
func _spelt(value):
	if typeof(value) == TYPE_DICTIONARY:
		for key in value.keys():
			value[key] = _spelt(value[key])
	elif typeof(value) == TYPE_ARRAY:
		for place in range(value.size()):
			value[place] = _spelt(value[place])
	return str(value) if typeof(value) == TYPE_INT else value


func _integers(texts: Array) -> Array:
	var numbers: Array = []
	for text in texts:
		numbers.append(StableHash.parse(text))
	return numbers


func _option(prefix: String) -> String:
	for argument in OS.get_cmdline_args():
		if argument.begins_with(prefix):
			return argument.trim_prefix(prefix)
	return ""
