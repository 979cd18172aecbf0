# What no vectors file asks of the GDScript port. test_gdscript.py judges the lines.
extends SceneTree

const Calendar = preload("../../tide/ports/gdscript/game_calendar.gd")
const Clock = preload("../../tide/ports/gdscript/game_clock.gd")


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
	quit()
