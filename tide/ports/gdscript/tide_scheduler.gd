# Which land is docked where, as a pure function of a seed and a time. It takes the constants
# that `tide export --format gdscript` writes, which tide has checked, and checks none again.

const Calendar = preload("game_calendar.gd")
const Dealer = preload("tide_dealer.gd")
const Epoch = preload("tide_epoch.gd")
const StableHash = preload("stable_hash.gd")
const SALT_VARIATION = 5

var epochs: Array = []
var dealers: Array = []
var _seed: int


# A tuning has every key of [tide]. Each change has its time, `at`, and the knobs that it turns.
# It may have `starts`, as in a config.
func _init(world_seed: int, tuning: Dictionary, origin: int = 0, changes: Array = []) -> void:
	_seed = world_seed
	_begin_epoch(origin, tuning)
	var asked: Dictionary = tuning.duplicate()
	var waits: bool = false
	for place in range(changes.size()):
		for knob in changes[place]:
			asked[knob] = changes[place][knob]
		var epoch: Epoch = epochs.back()
		# A new number of sockets acts at once, unless it or a change merged into it is told to
		# wait. Anything else waits for the round to end.
		waits = waits or changes[place].get("starts", "") == "next-round"
		var index: int = epoch.round_boundary_from(asked.at)
		var start: int = asked.at if asked.sockets != epoch.sockets and not waits else epoch.due(index)
		if place + 1 < changes.size() and changes[place + 1].at <= start:
			continue  # overtaken: the next change carries this one's knobs
		waits = false
		var same_cycle: bool = asked.dock_window + asked.gap == epoch.sockets * epoch.slot
		if asked.sockets == epoch.sockets and same_cycle:
			epoch.retune(asked, epoch.round_of(index), index)
		elif start != Epoch.NEVER:
			epoch.end = start
			_begin_epoch(start, asked)


# The state of each socket at t, from the origin to 2^62, with the keys that `tide status` prints.
func docked_lands(t: int) -> Array:
	var epoch: Epoch = epoch_at(t)
	var states: Array = []
	for socket in range(epoch.sockets):
		var index: int = epoch.index_at_socket(t, socket)
		var docked: bool = t < epoch.end_of(index)
		var state = _docked(epoch, index, t) if docked else _empty(epoch, socket, t)
		state["socket"] = socket
		state["docked"] = docked
		state["cycle"] = Calendar.floor_div(index, epoch.sockets)
		states.append(state)
	return states


# The first time after t at which a land docks or leaves, or an epoch starts.
func next_boundary(t: int) -> int:
	var epoch: Epoch = epoch_at(t)
	var latest: int = epoch.index_at(t)
	var next: int = epoch.due(latest + 1) if epoch.due(latest + 1) < epoch.end else epoch.end
	for back in range(epoch.sockets):
		var leaves: int = epoch.end_of(latest - back)
		if t < leaves and leaves < next:
			next = leaves
	return next


# The seed from which the game dresses a docking.
func variation_seed(socket: int, cycle: int) -> int:
	return StableHash.of(_seed, [socket, cycle, SALT_VARIATION])


func epoch_at(t: int) -> Epoch:
	assert(t >= epochs[0].origin)
	var number: int = epochs.size() - 1
	while number > 0 and epochs[number].origin > t:
		number -= 1
	return epochs[number]


func _begin_epoch(origin: int, tuning: Dictionary) -> void:
	epochs.append(Epoch.new(_seed, epochs.size(), origin, tuning))
	dealers.append(Dealer.new(_seed, epochs.back()))


# A docking keeps the tuning of the round that dealt it.
func _docked(epoch: Epoch, index: int, t: int) -> Dictionary:
	var tuning: Dictionary = epoch.period_of(index)
	var arrival: float = tuning.arrival_window_frac
	var drift_out: float = tuning.drift_out_window_frac
	var progress: float = 1.0 * (t - epoch.due(index)) / tuning.dock_window
	var land: String = dealers[epoch.number].deck(epoch.round_of(index))[epoch.place_of(index)]
	var state = {"land": land, "progress": progress, "phase": "steady", "amber": 0.0, "violet": 0.0}
	if progress < arrival:
		state.phase = "arriving"
		state.amber = _clamped(progress / arrival / 0.6)
	elif drift_out > 0.0 and progress >= 1.0 - drift_out:
		state.phase = "departing"
		state.violet = _clamped(((progress - (1.0 - drift_out)) / drift_out - 0.6) / 0.4)
	return state


# Godot 3's own clamp() rounds to 32 bits, as its float() does.
func _clamped(tint: float) -> float:
	return 0.0 if tint < 0.0 else 1.0 if tint > 1.0 else tint


func _empty(now: Epoch, socket: int, t: int) -> Dictionary:
	var state = {"land": null, "progress": null, "phase": "absent", "amber": null, "violet": null}
	if _is_casting_off(now, socket, t):
		state.phase = "casting-off"
		state.violet = 1.0
	elif _is_approaching(now, socket, t):
		state.phase = "approaching"
	return state


# Grace and lead count from the dockings at this socket number in any epoch.
func _is_casting_off(now: Epoch, socket: int, t: int) -> bool:
	for number in range(now.number, -1, -1):
		var epoch: Epoch = epochs[number]
		if socket < epoch.sockets:
			var last: int = epoch.index_at_socket(t if epoch == now else epoch.end - 1, socket)
			if epoch.happens(last):
				return t - epoch.period_of(last).eviction_grace < epoch.end_of(last)
	return false


func _is_approaching(now: Epoch, socket: int, t: int) -> bool:
	for number in range(now.number, epochs.size()):
		var epoch: Epoch = epochs[number]
		if socket < epoch.sockets:
			var next: int = epoch.index_at_socket(t if epoch == now else epoch.origin, socket)
			if epoch == now or not epoch.happens(next):
				next += epoch.sockets
			if epoch.happens(next):
				return epoch.start_of(next) - epoch.period_of(next).preload_lead <= t
	return false
