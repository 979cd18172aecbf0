# A world as it ships to many saves, each with its own first day and its own updates.

const Scheduler = preload("tide_scheduler.gd")

var _tuning: Dictionary
var _launch: int
var _saves: Dictionary


# These are an export's TIDE, ORIGIN and SAVES.
func _init(tuning: Dictionary, launch: int, saves: Dictionary) -> void:
	_tuning = tuning
	_launch = launch
	_saves = saves


# One save's scheduler; or null, with an error pushed, if its times make no schedule.
# `created` is its origin: when it was created, or the launch if there is no own_origin.
# `installed` has, for each change so far, when the save first ran a build that has it.
func scheduler(save_seed: int, created: int, installed: Array):
	var fault: String = _fault_in_times(created, installed)
	if fault == "":
		var tide = _with_history(save_seed, created, installed)
		if _seams_have_room(tide):
			return tide
		fault = "Updates this late put a pool after an overlap that it is too small for."
	push_error(fault)
	return null


func _with_history(save_seed: int, created: int, installed: Array):
	var first: Dictionary = _tuning.duplicate()
	var own: Array = []
	for place in range(installed.size()):
		var change: Dictionary = _saves.changes[place].duplicate()
		# int(), since a time that was stored as JSON comes back as a float.
		if int(installed[place]) > change.at:
			change["at"] = int(installed[place])
		if change.at > created:
			own.append(change)
		else:
			for knob in change:
				first[knob] = change[knob]
	return Scheduler.new(save_seed, first, created, own)


func _fault_in_times(created: int, installed: Array) -> String:
	if created < _launch:
		return "No save is older than the launch."
	if created != _launch and not _saves.own_origin:
		return "Without own_origin, every save begins at the launch. Give that time as `created`."
	if installed.size() > _saves.changes.size():
		return "The save has installed more changes than this build has. Open it in a newer build."
	for place in range(1, installed.size()):
		if installed[place] < installed[place - 1]:
			return "`installed` goes back in time."
	return ""


# tide has checked this only for updates that arrive within the config's install_delay.
func _seams_have_room(tide) -> bool:
	for epoch in tide.epochs:
		for place in range(1, epoch.periods.size()):
			if epoch.periods[place].pool.size() <= 2 * epoch.periods[place - 1].overlap:
				return false
	return true
