# One grid of slots: docking number `index` is due at origin + index * slot.

const Calendar = preload("game_calendar.gd")
const StableHash = preload("stable_hash.gd")
const NEVER = 0x7FFFFFFFFFFFFFFF
const SALT_SOCKETS = 1

var number: int
var origin: int
var end: int = NEVER
var sockets: int
var slot: int
var slot_of_socket: Array
# Each is a tuning, with the first_round and first_index that it deals, and its overlap.
var periods: Array = []


func _init(world_seed: int, epoch_number: int, begins: int, tuning: Dictionary) -> void:
	number = epoch_number
	origin = begins
	sockets = tuning.sockets
	slot = Calendar.floor_div(tuning.dock_window + tuning.gap, sockets)
	slot_of_socket = StableHash.shuffled(range(sockets), StableHash.of(world_seed, [SALT_SOCKETS]))
	var anchor: int = Calendar.floor_div(-sockets, tuning.pool.size())
	retune(tuning, anchor, anchor * tuning.pool.size())


func retune(tuning: Dictionary, first_round: int, first_index: int) -> void:
	var period: Dictionary = tuning.duplicate()
	period["first_round"] = first_round
	period["first_index"] = first_index
	period["overlap"] = Calendar.floor_div(tuning.dock_window, slot)
	periods.append(period)


func period_of(index: int) -> Dictionary:
	return _last_period_within("first_index", index)


func period_of_round(deal: int) -> Dictionary:
	return _last_period_within("first_round", deal)


func round_of(index: int) -> int:
	var period: Dictionary = period_of(index)
	return period.first_round + Calendar.floor_div(index - period.first_index, period.pool.size())


func place_of(index: int) -> int:
	var period: Dictionary = period_of(index)
	return Calendar.floor_mod(index - period.first_index, period.pool.size())


# The first docking of the first round to begin at or after t.
func round_boundary_from(t: int) -> int:
	var index: int = index_at(t - 1) + 1
	return index + Calendar.floor_mod(-place_of(index), period_of(index).pool.size())


# The latest docking that is due by t, at any socket.
func index_at(t: int) -> int:
	return Calendar.floor_div(t - origin, slot)


func index_at_socket(t: int, socket: int) -> int:
	var latest: int = index_at(t)
	return latest - Calendar.floor_mod(latest - slot_of_socket[socket], sockets)


# NEVER where the time would not fit in 64 bits.
func due(index: int) -> int:
	var room: int = NEVER - origin if origin > 0 else NEVER
	return NEVER if index > Calendar.floor_div(room, slot) else origin + index * slot


# A docking is cut to fit its epoch, and does not happen if nothing of it is left.
func start_of(index: int) -> int:
	return origin if index < 0 else due(index)


func end_of(index: int) -> int:
	var window: int = period_of(index).dock_window
	return end if due(index) > end - window else due(index) + window


func happens(index: int) -> bool:
	return start_of(index) < end_of(index)


func _last_period_within(key: String, value: int) -> Dictionary:
	var place: int = periods.size() - 1
	while place > 0 and periods[place][key] > value:
		place -= 1
	return periods[place]
