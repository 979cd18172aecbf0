# A source of ticks. It knows no calendar. Call advance(delta) once a frame.

# Sixty frames of 1.0 / 60 add up to a hair under a second, which must not cost a tick.
const ROUNDING = 0.000000001

var _now: int = 0
var _accumulator: float = 0.0
var _ticks_per_second: float = 10.0
var _speed: float = 1.0


# Ticks since the run landed.
func now() -> int:
	return _now


# Lets real time pass, and returns how many ticks that made.
func advance(real_seconds: float) -> int:
	_accumulator += max(real_seconds, 0.0) * _ticks_per_second * _speed
	var ticks: int = int(_accumulator + ROUNDING)
	_accumulator -= ticks
	_now += ticks
	return ticks


# For a new run.
func reset() -> void:
	_now = 0
	_accumulator = 0.0


# A multiplier that may change at any time; 0 pauses.
func set_speed(speed: float) -> void:
	_speed = max(speed, 0.0)


# False, with nothing changed, once the clock has ticked: a replay would come out differently.
func set_ticks_per_second(rate: float) -> bool:
	if _now > 0 or rate <= 0.0:
		return false
	_ticks_per_second = rate
	return true
