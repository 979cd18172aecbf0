# Walks an exported world from boundary to boundary, and prints what is docked.
extends SceneTree

const Bare = preload("Bare.gd")
const CalendarOnly = preload("CalendarOnly.gd")
const Exported = preload("TideWorld.gd")
const Calendar = preload("game_calendar.gd")
const Event = preload("recurring_event.gd")
const Run = preload("game_run.gd")
const Scheduler = preload("tide_scheduler.gd")
const StableHash = preload("stable_hash.gd")


func _init() -> void:
	var tide = Scheduler.new(Exported.SEED, Exported.TIDE, Exported.ORIGIN, Exported.CHANGES)
	var t: int = Exported.ORIGIN
	while t < Exported.PERIODS[-1].start + 300:
		for state in tide.docked_lands(t):
			if state.docked:
				var variation: int = tide.variation_seed(state.socket, state.cycle)
				var label: String = _hex(Exported.LABELS[state.land])
				print("> ", t, " ", state.socket, " ", label, " ", StableHash.remainder(variation, 1000))
		t = tide.next_boundary(t)
	var units: Dictionary = Exported.CALENDAR
	var run = Run.new(Calendar.new(units), Exported.SEED, units.contract_days, units.landing)
	var keys: Dictionary = units.events[0]
	print("> ", run.epoch_tick, " ", Event.new(keys.name, keys.every, keys.offset, keys.lasts).every)
	print("> ", int(Exported.PERIODS[-1].arrival_window_frac * (1 << 60)))
	quit()


func _hex(text) -> String:
	var digits: String = ""
	for byte in text.to_utf8() if Engine.get_version_info().major == 3 else text.to_utf8_buffer():
		digits += "%02x" % byte
	return digits
