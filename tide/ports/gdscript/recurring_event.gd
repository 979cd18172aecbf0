# An eclipse, say. It starts at offset + k * every for every whole k, on absolute ticks.

const Calendar = preload("game_calendar.gd")

var name: String
var every: int
var offset: int
var lasts: int


func _init(event_name: String, period: int, first_start: int = 0, length: int = 1) -> void:
	assert(0 < length and length <= period)
	name = event_name
	every = period
	offset = first_start
	lasts = length


func active_at(absolute_tick: int) -> bool:
	return _since_start(absolute_tick) < lasts


# The first start that is later than a tick.
func next_start(absolute_tick: int) -> int:
	return absolute_tick - _since_start(absolute_tick) + every


func _since_start(absolute_tick: int) -> int:
	return Calendar.floor_mod(absolute_tick - offset, every)
