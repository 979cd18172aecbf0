# One contract, begun somewhere on the calendar. `now` is always the clock's tick, counted
# from the landing. Run days and months count from 1, and go on past the contract's end.

const Calendar = preload("game_calendar.gd")
const StableHash = preload("stable_hash.gd")
const SALT_LANDING = 6

var calendar: Calendar
var contract_days: int
# The absolute tick of the landing.
var epoch_tick: int


# The run lands as a month of year 1 begins. With no landing_month, the seed draws one.
func _init(on_calendar: Calendar, run_seed: int, days: int = 60, landing_month = null) -> void:
	calendar = on_calendar
	contract_days = days
	if not landing_month:
		var draw: int = StableHash.of(run_seed, [SALT_LANDING])
		landing_month = StableHash.remainder(draw, calendar.months_per_year()) + 1
	epoch_tick = (landing_month - 1) * calendar.ticks_per_month()


# The one crossing from run time to calendar time. Write this + nowhere else.
func absolute(now: int) -> int:
	return epoch_tick + now


func date(now: int) -> Dictionary:
	return calendar.date_at(absolute(now))


func day(now: int) -> int:
	return Calendar.floor_div(now, calendar.ticks_per_day()) + 1


func month(now: int) -> int:
	return Calendar.floor_div(now, calendar.ticks_per_month()) + 1


# The months of the contract, counting a last one that is only begun.
func months() -> int:
	return -Calendar.floor_div(-contract_days, calendar.days_per_month)


# From now to the first tick of a run day: negative once that day has begun.
func ticks_until(run_day: int, now: int) -> int:
	return (run_day - 1) * calendar.ticks_per_day() - now
