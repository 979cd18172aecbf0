# The units of game time, and ticks to dates and back. A date is only ever worked out from a
# tick: nothing adds to one. No unit depends on ticks per second.

const UNITS = [
	"ticks_per_hour", "hours_per_day", "days_per_month", "months_per_season", "seasons", "daylight"
]

var ticks_per_hour: int = 50
var hours_per_day: int = 24
var days_per_month: int = 10
var months_per_season: int = 3
var seasons: Array = ["spring", "summer", "autumn", "winter"]
# It is day from the first hour up to the second.
var daylight: Array = [6, 18]


# `numbers` is the CALENDAR of an export. With none, the defaults above hold.
func _init(numbers: Dictionary = {}) -> void:
	for unit in UNITS:
		set(unit, numbers.get(unit, get(unit)))


func ticks_per_day() -> int:
	return ticks_per_hour * hours_per_day


func ticks_per_month() -> int:
	return ticks_per_day() * days_per_month


func months_per_year() -> int:
	return months_per_season * seasons.size()


# Years, months and days count from 1; hours, and ticks within the hour, from 0.
func date_at(absolute_tick: int) -> Dictionary:
	var hours: int = floor_div(absolute_tick, ticks_per_hour)
	var days: int = floor_div(hours, hours_per_day)
	var months: int = floor_div(days, days_per_month)
	var month: int = floor_mod(months, months_per_year())
	var hour: int = floor_mod(hours, hours_per_day)
	return {
		"year": floor_div(months, months_per_year()) + 1,
		"season": seasons[floor_div(month, months_per_season)],
		"part": _part_of_season(month % months_per_season),
		"month": month + 1,
		"day": floor_mod(days, days_per_month) + 1,
		"hour": hour,
		"tick": floor_mod(absolute_tick, ticks_per_hour),
		"phase": "day" if daylight[0] <= hour and hour < daylight[1] else "night",
	}


# The exact inverse of date_at.
func tick_at(date: Dictionary) -> int:
	var months: int = (date.year - 1) * months_per_year() + date.month - 1
	var days: int = months * days_per_month + date.day - 1
	return (days * hours_per_day + date.hour) * ticks_per_hour + date.tick


# / and % round toward zero, which is wrong before tick 0. Godot 3's posmod has only 32 bits.
static func floor_mod(number: int, by: int) -> int:
	return number % by + (by if number % by < 0 else 0)


# `by` has no type, or Godot 4 would warn of this division. Godot 3 cannot read its annotation.
static func floor_div(number: int, by) -> int:
	return number / by - (1 if number % by < 0 else 0)


func _part_of_season(place: int) -> String:
	if months_per_season == 1 or (0 < place and place < months_per_season - 1):
		return "mid"
	return "early" if place == 0 else "late"
