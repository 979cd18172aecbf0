# What no vectors file asks of the GDScript port. test_gdscript.py judges the lines.
extends SceneTree

const Calendar = preload("../../tide/ports/gdscript/game_calendar.gd")
const Clock = preload("../../tide/ports/gdscript/game_clock.gd")
const Saves = preload("../../tide/ports/gdscript/tide_saves.gd")


func _init() -> void:
	var clock = Clock.new()
	for _frame in range(60 * 120):
		clock.advance(1.0 / 60)
	print("> two minutes ", clock.now())
	print("> retuned mid-run ", int(clock.set_ticks_per_second(20)))
	clock.set_speed(0)
	print("> paused ", clock.advance(5))
	clock.set_speed(3)
	print("> fast ", clock.advance(0.25))
	clock.reset()
	print("> retuned after reset ", int(clock.set_ticks_per_second(20)))
	print("> no remainder after reset ", clock.advance(0.01) + clock.now())

	var calendar = Calendar.new()
	var round_trips: int = 0
	for tick in range(-150000, 150000, 97):
		round_trips += int(calendar.tick_at(calendar.date_at(tick)) == tick)
	print("> round trips ", round_trips)

	# Three lands can follow these eight only by way of a short window.
	var tuning = {"pool": range(8), "sockets": 4, "dock_window": 5, "gap": 3}
	var changes = [{"at": 200, "dock_window": 1, "gap": 7}, {"at": 900, "pool": range(3)}]
	var saves = Saves.new(tuning, 100, {"own_origin": true, "changes": changes})
	var one_origin = Saves.new(tuning, 100, {"own_origin": false, "changes": []})
	var made: String = ""
	for tide in [
		saves.scheduler(1, 99, []),
		one_origin.scheduler(1, 101, []),
		saves.scheduler(1, 100, [100, 100, 100]),
		saves.scheduler(1, 100, [101, 100]),
		saves.scheduler(1, 100, [900, 900]),
		saves.scheduler(1, 101, [101, 101]),
	]:
		made += "-" if tide == null else "+"
	print("> saves made ", made)
	quit()
